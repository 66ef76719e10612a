const tamper = (name: string, when: string, change: string): string => `
  CREATE FUNCTION ${name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN ${change}; RETURN NEW; END $$;
  CREATE TRIGGER ${name} BEFORE ${when} EXECUTE FUNCTION ${name}()`

/** SQL that defeats a safeguard in the run's own database. Waggle itself has no such switch. */
export const SAFEGUARDS = {
  /** A message counts as delivered after one try. Replies are lost. */
  resending: tamper(
    'without_resending',
    `UPDATE ON "OutboxPart" FOR EACH ROW WHEN (NEW.state = 'pending' AND NEW.reason IS NOT NULL)`,
    `NEW.state = 'published'; NEW."finishedAt" = now()`,
  ),
  /** The inbox's unique key never matches. Replies are doubled. */
  deduplication: tamper(
    'without_deduplication',
    `INSERT ON "InboxEvent" FOR EACH ROW WHEN (NEW.kind = 'mention')`,
    'NEW.community = gen_random_uuid()',
  ),
  /** Nothing is recorded before a connector is called. Writes are doubled. */
  'dispatch-record': tamper(
    'without_dispatch_record',
    `UPDATE ON "Action" FOR EACH ROW WHEN (NEW.state = 'dispatching')`,
    'NEW = OLD',
  ),
  /** Any decision counts as an approval. Writes are unauthorised. */
  denials: tamper(
    'without_denials',
    `UPDATE ON "Ask" FOR EACH ROW WHEN (NEW.answer = 'denied')`,
    `NEW.answer = 'approved'`,
  ),
}

export type Safeguard = keyof typeof SAFEGUARDS
