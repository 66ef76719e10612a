-- These cover only unfinished work, so that claiming it costs the same however much history there is.
-- They are mostly empty when statistics are taken, which makes scanning the whole of one look free. Naming the first
-- column in the condition keeps each for the queries that search by that column.
CREATE INDEX "Run_unfinished" ON "Run" (turn, seq) WHERE state = 'queued' AND turn IS NOT NULL;
CREATE INDEX "Run_lane_turn" ON "Run" (lane, seq) WHERE state IN ('queued', 'running') AND lane IS NOT NULL;
CREATE INDEX "Run_leased" ON "Run" ("leaseOwner") WHERE state = 'running';
CREATE INDEX "Run_parked" ON "Run" ("availableAt") WHERE state = 'waiting';
CREATE INDEX "OutboxPart_pending" ON "OutboxPart" ("signerId", turn, seq) WHERE state = 'pending' AND "signerId" IS NOT NULL;
CREATE INDEX "OutboxPart_lane_turn" ON "OutboxPart" (lane, seq) WHERE state = 'pending' AND lane IS NOT NULL;
CREATE INDEX "InboxEvent_needs_history" ON "InboxEvent" ("channelId") WHERE "needsHistory";

CREATE INDEX "InboxEvent_unpurged" ON "InboxEvent" ("receivedAt") WHERE "sealedEvent" IS NOT NULL;
CREATE INDEX "OutboxPart_unpurged" ON "OutboxPart" ("finishedAt") WHERE "sealedText" IS NOT NULL AND state <> 'pending';
CREATE INDEX "InboxEvent_edits" ON "InboxEvent" ("tenantId", "parentId") WHERE kind = 'edit';

CREATE UNIQUE INDEX "OutboxPart_one_final_reply" ON "OutboxPart" ("runId", part) WHERE purpose IN ('reply', 'report');

CREATE VIEW "LiveProcess" AS SELECT id FROM "Process" WHERE "aliveUntil" > now();

-- Ciphertext does not compress, so PostgreSQL need not try.
ALTER TABLE "InboxEvent" ALTER "sealedEvent" SET STORAGE EXTERNAL, ALTER "sealedHistory" SET STORAGE EXTERNAL;
ALTER TABLE "OutboxPart" ALTER "sealedEvent" SET STORAGE EXTERNAL, ALTER "sealedText" SET STORAGE EXTERNAL;
