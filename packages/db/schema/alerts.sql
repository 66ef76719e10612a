CREATE INDEX "AlertMessage_unsent" ON "AlertMessage" ("availableAt") WHERE "availableAt" IS NOT NULL;

-- An alert bears an agent's key and has no outbox row, yet nobody else sent it.
CREATE FUNCTION excuse_alert() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RETURN CASE WHEN NOT EXISTS (SELECT FROM "AlertMessage" WHERE "eventId" = NEW."foreignEventId") THEN NEW END;
END $$;

CREATE TRIGGER excuse_alert BEFORE UPDATE OF "foreignEventId" ON "Signer" FOR EACH ROW EXECUTE FUNCTION excuse_alert();
