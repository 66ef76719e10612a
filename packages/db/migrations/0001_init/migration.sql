-- CreateSchema
CREATE SCHEMA IF NOT EXISTS "public";

-- CreateEnum
CREATE TYPE "AppMode" AS ENUM ('observe', 'optimize');

-- CreateEnum
CREATE TYPE "PolicyEffect" AS ENUM ('allow', 'ask', 'deny');

-- CreateEnum
CREATE TYPE "ActionState" AS ENUM ('pending', 'refused', 'observed', 'dispatching', 'succeeded', 'failed', 'reconciliation_required');

-- CreateEnum
CREATE TYPE "AskKind" AS ENUM ('approval', 'gate', 'handoff');

-- CreateEnum
CREATE TYPE "AskState" AS ENUM ('open', 'answered', 'expired', 'cancelled');

-- CreateEnum
CREATE TYPE "CanvasRowState" AS ENUM ('planned', 'observed');

-- CreateEnum
CREATE TYPE "Phase" AS ENUM ('discover', 'define', 'develop', 'deliver');

-- CreateEnum
CREATE TYPE "EvidenceKind" AS ENUM ('quote', 'telemetry', 'document');

-- CreateEnum
CREATE TYPE "ArtifactStatus" AS ENUM ('draft', 'final', 'retired');

-- CreateEnum
CREATE TYPE "ReviewState" AS ENUM ('not_ready', 'awaiting', 'vetoed', 'passed');

-- CreateEnum
CREATE TYPE "Verdict" AS ENUM ('pass', 'veto');

-- CreateEnum
CREATE TYPE "GateOutcome" AS ENUM ('approved', 'refused', 'reopened');

-- CreateEnum
CREATE TYPE "DispatchStatus" AS ENUM ('taken', 'queued', 'unsupported');

-- CreateEnum
CREATE TYPE "HandoffType" AS ENUM ('task', 'review', 'repair', 'question', 'decision');

-- CreateEnum
CREATE TYPE "HandoffStatus" AS ENUM ('open', 'done', 'declined');

-- CreateEnum
CREATE TYPE "Role" AS ENUM ('admin', 'operator', 'lead', 'viewer');

-- CreateEnum
CREATE TYPE "MappingStatus" AS ENUM ('active', 'disconnected', 'revoked');

-- CreateEnum
CREATE TYPE "MappingChange" AS ENUM ('created', 'updated', 'signer_rotated', 'disconnected', 'reconnected', 'revoked');

-- CreateEnum
CREATE TYPE "InboxState" AS ENUM ('admitted', 'denied', 'ignored');

-- CreateEnum
CREATE TYPE "InboxSource" AS ENUM ('live', 'catch_up', 'http');

-- CreateEnum
CREATE TYPE "RunState" AS ENUM ('queued', 'running', 'waiting', 'done', 'declined', 'escalated', 'failed');

-- CreateEnum
CREATE TYPE "OutboxState" AS ENUM ('pending', 'published', 'undeliverable');

-- CreateEnum
CREATE TYPE "DeadLetterKind" AS ENUM ('run', 'delivery');

-- CreateEnum
CREATE TYPE "DeadLetterState" AS ENUM ('open', 'retried', 'dismissed');

-- CreateEnum
CREATE TYPE "StepState" AS ENUM ('running', 'waiting', 'done', 'stopped', 'failed');

-- CreateTable
CREATE TABLE "Tenant" (
    "id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "auditLength" INTEGER NOT NULL DEFAULT 0,
    "auditHash" TEXT NOT NULL DEFAULT '',
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Tenant_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "App" (
    "id" UUID NOT NULL,
    "tenantId" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "mode" "AppMode" NOT NULL DEFAULT 'observe',
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "App_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SealingKey" (
    "secretClass" TEXT NOT NULL,
    "publicKey" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "SealingKey_pkey" PRIMARY KEY ("secretClass")
);

-- CreateTable
CREATE TABLE "Credential" (
    "id" UUID NOT NULL,
    "tenantId" UUID NOT NULL,
    "provider" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "sealed" TEXT,
    "pubkey" TEXT,
    "revision" INTEGER NOT NULL DEFAULT 1,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "revokedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Credential_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AuditEntry" (
    "tenantId" UUID NOT NULL,
    "seq" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "appId" UUID,
    "actor" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "target" TEXT NOT NULL,
    "detail" JSONB NOT NULL,
    "hash" TEXT NOT NULL,

    CONSTRAINT "AuditEntry_pkey" PRIMARY KEY ("tenantId","seq")
);

-- CreateTable
CREATE TABLE "ConnectorVersion" (
    "tenantId" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "source" TEXT NOT NULL,
    "manifest" JSONB NOT NULL,
    "digest" TEXT NOT NULL,
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "ConnectorVersion_pkey" PRIMARY KEY ("tenantId","name","version")
);

-- CreateTable
CREATE TABLE "ConnectorGrant" (
    "id" UUID NOT NULL,
    "tenantId" UUID NOT NULL,
    "appId" UUID NOT NULL,
    "connector" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "ConnectorGrant_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ActionPolicy" (
    "tenantId" UUID NOT NULL,
    "appId" UUID NOT NULL,
    "connector" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "effect" "PolicyEffect" NOT NULL,
    "selfApproval" BOOLEAN NOT NULL,
    "expiresInSeconds" INTEGER NOT NULL,

    CONSTRAINT "ActionPolicy_pkey" PRIMARY KEY ("appId","connector","action")
);

-- CreateTable
CREATE TABLE "Action" (
    "id" UUID NOT NULL,
    "tenantId" UUID NOT NULL,
    "appId" UUID NOT NULL,
    "inboxId" UUID NOT NULL,
    "lineage" TEXT NOT NULL,
    "runId" UUID NOT NULL,
    "key" TEXT NOT NULL,
    "connector" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "access" TEXT NOT NULL,
    "mode" "AppMode" NOT NULL,
    "sealedArguments" TEXT,
    "argumentsDigest" TEXT NOT NULL,
    "salt" UUID NOT NULL DEFAULT gen_random_uuid(),
    "binding" JSONB NOT NULL,
    "askId" UUID,
    "decidedBy" TEXT,
    "state" "ActionState" NOT NULL DEFAULT 'pending',
    "reason" TEXT,
    "logRef" TEXT,
    "sealedResult" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "dispatchedAt" TIMESTAMPTZ(3),
    "finishedAt" TIMESTAMPTZ(3),
    "reconciledBy" TEXT,
    "reconciledReason" TEXT,

    CONSTRAINT "Action_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Alert" (
    "id" UUID NOT NULL,
    "tenantId" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "conditions" TEXT[],
    "sealedUrl" TEXT,
    "host" TEXT,
    "channelId" UUID,
    "memory" JSONB NOT NULL DEFAULT '{}',
    "checkedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Alert_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AlertMessage" (
    "id" UUID NOT NULL,
    "alertId" UUID NOT NULL,
    "news" JSONB NOT NULL,
    "eventId" TEXT,
    "stamp" DOUBLE PRECISION,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "fault" TEXT,
    "availableAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "sentAt" TIMESTAMPTZ(3),

    CONSTRAINT "AlertMessage_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Ask" (
    "id" UUID NOT NULL,
    "tenantId" UUID NOT NULL,
    "appId" UUID NOT NULL,
    "inboxId" UUID NOT NULL,
    "runId" UUID NOT NULL,
    "key" TEXT NOT NULL,
    "kind" "AskKind" NOT NULL,
    "messageId" UUID NOT NULL,
    "rights" TEXT[],
    "barredKey" TEXT,
    "delegateKey" TEXT,
    "delegate" TEXT,
    "delegateRunId" UUID,
    "state" "AskState" NOT NULL DEFAULT 'open',
    "answer" TEXT,
    "answerInboxId" UUID,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "closedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Ask_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "CanvasRow" (
    "id" UUID NOT NULL,
    "projectId" TEXT NOT NULL,
    "state" "CanvasRowState" NOT NULL,
    "kind" TEXT,
    "text" TEXT,
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "CanvasRow_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "CanvasPublication" (
    "channelId" UUID NOT NULL,
    "projectId" TEXT NOT NULL,
    "requests" INTEGER NOT NULL DEFAULT 0,
    "seenMarker" TEXT,
    "marker" TEXT,
    "markdown" TEXT,
    "eventId" TEXT,
    "publishedAt" TIMESTAMPTZ(3),
    "headId" TEXT,
    "checkedAt" TIMESTAMPTZ(3),
    "since" DOUBLE PRECISION,
    "fault" TEXT,
    "failures" INTEGER NOT NULL DEFAULT 0,
    "notBefore" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "leaseOwner" UUID,

    CONSTRAINT "CanvasPublication_pkey" PRIMARY KEY ("channelId")
);

-- CreateTable
CREATE TABLE "CanvasEdit" (
    "projectId" TEXT NOT NULL,
    "channelId" UUID NOT NULL,
    "eventId" TEXT NOT NULL,
    "pubkey" TEXT NOT NULL,
    "author" TEXT,
    "editedAt" TIMESTAMPTZ(3) NOT NULL,
    "content" TEXT NOT NULL,
    "baseline" TEXT,
    "wasCovered" BOOLEAN NOT NULL,
    "settledAt" TIMESTAMPTZ(3),
    "replacedBy" TEXT,

    CONSTRAINT "CanvasEdit_pkey" PRIMARY KEY ("projectId","channelId","eventId")
);

-- CreateTable
CREATE TABLE "Observation" (
    "channelId" UUID NOT NULL,
    "eventId" TEXT NOT NULL,
    "tenantId" UUID NOT NULL,
    "appId" UUID NOT NULL,
    "projectId" TEXT NOT NULL,
    "author" TEXT NOT NULL,
    "subject" TEXT,
    "asked" JSONB NOT NULL,
    "rootId" TEXT NOT NULL,
    "parentId" TEXT,
    "sealedText" TEXT,
    "receivedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Observation_pkey" PRIMARY KEY ("channelId","eventId")
);

-- CreateTable
CREATE TABLE "Claim" (
    "id" UUID NOT NULL,
    "tenantId" UUID NOT NULL,
    "projectId" TEXT NOT NULL,
    "channelId" UUID NOT NULL,
    "source" TEXT NOT NULL,
    "isHosted" BOOLEAN NOT NULL,
    "askEventId" TEXT,
    "asked" JSONB NOT NULL,
    "answeredBy" TEXT NOT NULL,
    "answeredByKey" TEXT NOT NULL,
    "references" JSONB NOT NULL,
    "quotations" INTEGER NOT NULL,
    "misquotations" INTEGER NOT NULL,
    "isVerified" BOOLEAN NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Claim_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Project" (
    "id" TEXT NOT NULL,
    "tenantId" UUID NOT NULL,
    "appId" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "client" TEXT,
    "sector" TEXT,
    "service" TEXT,
    "fictional" BOOLEAN NOT NULL,
    "phase" "Phase" NOT NULL DEFAULT 'discover',
    "version" INTEGER NOT NULL DEFAULT 0,
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "changedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Project_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ProjectMember" (
    "projectId" TEXT NOT NULL,
    "userId" UUID NOT NULL,

    CONSTRAINT "ProjectMember_pkey" PRIMARY KEY ("projectId","userId")
);

-- CreateTable
CREATE TABLE "Evidence" (
    "projectId" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "seq" BIGSERIAL NOT NULL,
    "source" TEXT NOT NULL,
    "kind" "EvidenceKind" NOT NULL,
    "body" TEXT NOT NULL,
    "folded" TEXT,
    "tags" TEXT[],
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Evidence_pkey" PRIMARY KEY ("id","projectId")
);

-- CreateTable
CREATE TABLE "Origin" (
    "projectId" TEXT NOT NULL,
    "evidenceId" TEXT NOT NULL,
    "key" UUID NOT NULL,
    "file" TEXT NOT NULL,
    "locator" TEXT NOT NULL,
    "section" TEXT NOT NULL,
    "speaker" TEXT NOT NULL,

    CONSTRAINT "Origin_pkey" PRIMARY KEY ("evidenceId","projectId","key")
);

-- CreateTable
CREATE TABLE "ErasedEvidence" (
    "projectId" TEXT NOT NULL,
    "id" TEXT NOT NULL,

    CONSTRAINT "ErasedEvidence_pkey" PRIMARY KEY ("projectId","id")
);

-- CreateTable
CREATE TABLE "Withdrawal" (
    "projectId" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "fields" TEXT[],

    CONSTRAINT "Withdrawal_pkey" PRIMARY KEY ("projectId","digest")
);

-- CreateTable
CREATE TABLE "Artifact" (
    "projectId" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "status" "ArtifactStatus" NOT NULL,
    "reviewState" "ReviewState" NOT NULL,
    "flagged" BOOLEAN NOT NULL DEFAULT false,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Artifact_pkey" PRIMARY KEY ("projectId","id")
);

-- CreateTable
CREATE TABLE "Revision" (
    "projectId" TEXT NOT NULL,
    "artifactId" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "title" TEXT NOT NULL,
    "methodId" TEXT NOT NULL,
    "nodes" JSONB NOT NULL,
    "nodeCount" INTEGER NOT NULL,
    "citedNodes" INTEGER NOT NULL,
    "failures" JSONB NOT NULL,
    "digest" TEXT NOT NULL,
    "author" TEXT NOT NULL,
    "note" TEXT,
    "phase" "Phase" NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "erasedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Revision_pkey" PRIMARY KEY ("projectId","artifactId","revision")
);

-- CreateTable
CREATE TABLE "Citation" (
    "projectId" TEXT NOT NULL,
    "artifactId" TEXT NOT NULL,
    "nodeId" TEXT NOT NULL,
    "evidenceId" TEXT NOT NULL,

    CONSTRAINT "Citation_pkey" PRIMARY KEY ("projectId","artifactId","nodeId","evidenceId")
);

-- CreateTable
CREATE TABLE "Review" (
    "id" UUID NOT NULL,
    "seq" SERIAL NOT NULL,
    "projectId" TEXT NOT NULL,
    "artifactId" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "verdict" "Verdict" NOT NULL,
    "reviewer" TEXT NOT NULL,
    "rows" JSONB NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Review_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "GateDecision" (
    "projectId" TEXT NOT NULL,
    "idempotencyKey" TEXT NOT NULL,
    "seq" SERIAL NOT NULL,
    "receiptId" TEXT NOT NULL,
    "decision" "GateOutcome" NOT NULL,
    "fromPhase" "Phase" NOT NULL,
    "toPhase" "Phase" NOT NULL,
    "approvedBy" TEXT NOT NULL,
    "approvedAt" TIMESTAMPTZ(3) NOT NULL,
    "rationale" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "artifacts" JSONB NOT NULL,
    "recordedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "GateDecision_pkey" PRIMARY KEY ("projectId","idempotencyKey")
);

-- CreateTable
CREATE TABLE "Plan" (
    "id" UUID NOT NULL,
    "projectId" TEXT NOT NULL,
    "goal" TEXT NOT NULL,
    "steps" JSONB NOT NULL,
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Plan_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Dispatch" (
    "planId" UUID NOT NULL,
    "stepId" TEXT NOT NULL,
    "host" TEXT NOT NULL,
    "status" "DispatchStatus" NOT NULL,
    "handoffId" UUID,
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Dispatch_pkey" PRIMARY KEY ("planId","stepId","host")
);

-- CreateTable
CREATE TABLE "Handoff" (
    "id" UUID NOT NULL,
    "projectId" TEXT NOT NULL,
    "type" "HandoffType" NOT NULL,
    "from" TEXT NOT NULL,
    "to" TEXT NOT NULL,
    "summary" TEXT NOT NULL,
    "methodId" TEXT,
    "artifactIds" TEXT[],
    "evidenceIds" TEXT[],
    "status" "HandoffStatus" NOT NULL DEFAULT 'open',
    "closedBy" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Handoff_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "BoardLink" (
    "id" UUID NOT NULL,
    "projectId" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "artifactId" TEXT,
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "BoardLink_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Engagement" (
    "id" UUID NOT NULL,
    "tenantId" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "input" JSONB NOT NULL,
    "projectId" TEXT NOT NULL,
    "channelUuid" UUID NOT NULL,
    "isFixed" BOOLEAN NOT NULL DEFAULT false,
    "progress" JSONB,
    "members" JSONB,
    "kickoffId" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Engagement_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "User" (
    "id" UUID NOT NULL,
    "tenantId" UUID NOT NULL,
    "email" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "role" "Role" NOT NULL,
    "passwordHash" TEXT,
    "oidcIssuer" TEXT,
    "oidcSubject" TEXT,
    "readsFullReceipts" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "lastSignInAt" TIMESTAMPTZ(3),

    CONSTRAINT "User_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Invitation" (
    "id" UUID NOT NULL,
    "tenantId" UUID NOT NULL,
    "tokenHash" TEXT NOT NULL,
    "email" TEXT,
    "role" "Role" NOT NULL,
    "userId" UUID,
    "issuerId" UUID,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Invitation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Session" (
    "tokenHash" TEXT NOT NULL,
    "userId" UUID NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Session_pkey" PRIMARY KEY ("tokenHash")
);

-- CreateTable
CREATE TABLE "ApiKey" (
    "id" UUID NOT NULL,
    "tenantId" UUID NOT NULL,
    "appId" UUID,
    "userId" UUID,
    "agent" TEXT,
    "projectId" TEXT,
    "tools" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "name" TEXT NOT NULL,
    "tokenHash" TEXT NOT NULL,
    "ending" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "lastUsedAt" TIMESTAMPTZ(3),
    "revokedAt" TIMESTAMPTZ(3),

    CONSTRAINT "ApiKey_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Throttle" (
    "key" TEXT NOT NULL,
    "points" INTEGER NOT NULL,
    "expire" BIGINT,

    CONSTRAINT "Throttle_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "Mapping" (
    "id" UUID NOT NULL,
    "tenantId" UUID NOT NULL,
    "appId" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "status" "MappingStatus" NOT NULL,
    "intakeSecretHash" TEXT,

    CONSTRAINT "Mapping_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "MappingVersion" (
    "mappingId" UUID NOT NULL,
    "version" INTEGER NOT NULL,
    "change" "MappingChange" NOT NULL,
    "document" JSONB NOT NULL,
    "digest" TEXT NOT NULL,
    "createdBy" TEXT NOT NULL,
    "reason" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "MappingVersion_pkey" PRIMARY KEY ("mappingId","version")
);

-- CreateTable
CREATE TABLE "Channel" (
    "id" UUID NOT NULL,
    "tenantId" UUID NOT NULL,
    "appId" UUID NOT NULL,
    "mappingId" UUID NOT NULL,
    "community" TEXT NOT NULL,
    "uuid" UUID NOT NULL,
    "active" BOOLEAN NOT NULL,
    "held" BOOLEAN NOT NULL DEFAULT false,
    "pausedAt" TIMESTAMPTZ(3),
    "mappedAt" JSONB NOT NULL,
    "newKeys" TEXT[],
    "formerKeys" TEXT[],
    "cursor" DOUBLE PRECISION,
    "agentRuns" INTEGER NOT NULL DEFAULT 0,
    "name" TEXT,
    "relayKey" TEXT,
    "roster" JSONB,
    "rosterStamp" DOUBLE PRECISION,
    "leaseOwner" UUID,
    "readerState" TEXT,
    "readerFault" TEXT,
    "readerStateAt" TIMESTAMPTZ(3),
    "lastPassAt" TIMESTAMPTZ(3),
    "rejectedEvents" INTEGER NOT NULL DEFAULT 0,
    "forgottenUntil" DOUBLE PRECISION NOT NULL DEFAULT 0,

    CONSTRAINT "Channel_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Signer" (
    "id" UUID NOT NULL,
    "tenantId" UUID NOT NULL,
    "credentialId" UUID NOT NULL,
    "community" TEXT NOT NULL,
    "pubkey" TEXT NOT NULL,
    "relayUrl" TEXT NOT NULL,
    "active" BOOLEAN NOT NULL,
    "profile" JSONB NOT NULL,
    "leaseOwner" UUID,
    "publisherState" TEXT,
    "publisherFault" TEXT,
    "publisherStateAt" TIMESTAMPTZ(3),
    "foreignEventId" TEXT,
    "foreignSeenAt" TIMESTAMPTZ(3),
    "foreignClearedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Signer_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ActivityCount" (
    "appId" UUID NOT NULL,
    "stepSeconds" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "measure" TEXT NOT NULL,
    "bin" INTEGER NOT NULL,
    "count" INTEGER NOT NULL,

    CONSTRAINT "ActivityCount_pkey" PRIMARY KEY ("appId","stepSeconds","at","measure","bin")
);

-- CreateTable
CREATE TABLE "ActivityMark" (
    "id" BOOLEAN NOT NULL DEFAULT true,
    "countedUntil" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "ActivityMark_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "InboxEvent" (
    "id" UUID NOT NULL,
    "tenantId" UUID NOT NULL,
    "appId" UUID NOT NULL,
    "channelId" UUID NOT NULL,
    "community" TEXT NOT NULL,
    "eventId" TEXT NOT NULL,
    "mappingVersion" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "source" "InboxSource" NOT NULL,
    "author" TEXT NOT NULL,
    "subject" TEXT,
    "stamp" DOUBLE PRECISION NOT NULL,
    "rootId" TEXT NOT NULL,
    "parentId" TEXT,
    "state" "InboxState" NOT NULL,
    "reason" TEXT,
    "refusedAgents" JSONB,
    "sealedEvent" TEXT,
    "sealedHistory" TEXT,
    "needsHistory" BOOLEAN NOT NULL DEFAULT false,
    "receivedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "InboxEvent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Run" (
    "id" UUID NOT NULL,
    "seq" BIGSERIAL NOT NULL,
    "tenantId" UUID NOT NULL,
    "appId" UUID NOT NULL,
    "inboxId" UUID NOT NULL,
    "channelId" UUID NOT NULL,
    "mappingId" UUID NOT NULL,
    "mappingVersion" INTEGER NOT NULL,
    "agent" TEXT NOT NULL,
    "workflow" TEXT NOT NULL,
    "signerId" UUID NOT NULL,
    "lane" TEXT NOT NULL,
    "turn" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "step" TEXT NOT NULL DEFAULT '',
    "retry" INTEGER NOT NULL DEFAULT 0,
    "retryOfId" UUID,
    "parentId" UUID,
    "briefId" UUID,
    "workflowVersion" INTEGER,
    "finalStep" TEXT,
    "hasEffects" BOOLEAN NOT NULL DEFAULT false,
    "isNudged" BOOLEAN NOT NULL DEFAULT false,
    "cancelledBy" TEXT,
    "requester" TEXT NOT NULL,
    "state" "RunState" NOT NULL DEFAULT 'queued',
    "reason" TEXT,
    "logRef" TEXT,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "availableAt" TIMESTAMPTZ(3),
    "leaseOwner" UUID,
    "leaseToken" UUID,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "startedAt" TIMESTAMPTZ(3),
    "finishedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Run_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "OutboxPart" (
    "id" UUID NOT NULL,
    "seq" BIGSERIAL NOT NULL,
    "tenantId" UUID NOT NULL,
    "appId" UUID NOT NULL,
    "inboxId" UUID NOT NULL,
    "runId" UUID,
    "channelId" UUID NOT NULL,
    "signerId" UUID NOT NULL,
    "agent" TEXT NOT NULL,
    "lane" TEXT NOT NULL,
    "turn" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "purpose" TEXT NOT NULL,
    "messageId" UUID NOT NULL,
    "part" INTEGER NOT NULL,
    "parts" INTEGER NOT NULL,
    "rootId" TEXT,
    "parentId" TEXT,
    "notify" TEXT[],
    "sealedText" TEXT,
    "sealedEvent" TEXT,
    "eventId" TEXT,
    "stamp" DOUBLE PRECISION,
    "state" "OutboxState" NOT NULL DEFAULT 'pending',
    "reason" TEXT,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "retries" INTEGER NOT NULL DEFAULT 0,
    "availableAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "finishedAt" TIMESTAMPTZ(3),

    CONSTRAINT "OutboxPart_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "DeadLetter" (
    "id" UUID NOT NULL,
    "tenantId" UUID NOT NULL,
    "appId" UUID NOT NULL,
    "inboxId" UUID NOT NULL,
    "kind" "DeadLetterKind" NOT NULL,
    "runId" UUID,
    "messageId" UUID,
    "errorClass" TEXT NOT NULL,
    "logRef" TEXT,
    "retries" INTEGER NOT NULL,
    "state" "DeadLetterState" NOT NULL DEFAULT 'open',
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "closedAt" TIMESTAMPTZ(3),
    "closedBy" TEXT,
    "closedReason" TEXT,

    CONSTRAINT "DeadLetter_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "RefusalNotice" (
    "channelId" UUID NOT NULL,
    "pubkey" TEXT NOT NULL,
    "sentAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "RefusalNotice_pkey" PRIMARY KEY ("channelId","pubkey")
);

-- CreateTable
CREATE TABLE "Process" (
    "id" UUID NOT NULL,
    "host" TEXT NOT NULL,
    "pid" INTEGER NOT NULL,
    "roles" TEXT[],
    "queue" TEXT,
    "startedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "reportedAt" TIMESTAMPTZ(3) NOT NULL,
    "aliveUntil" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Process_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "RelayRequest" (
    "id" UUID NOT NULL,
    "credentialId" UUID NOT NULL,
    "relayUrl" TEXT NOT NULL,
    "question" JSONB NOT NULL,
    "answer" JSONB,
    "fault" TEXT,
    "leaseOwner" UUID,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "RelayRequest_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ReceiptRequest" (
    "id" UUID NOT NULL,
    "runId" UUID NOT NULL,
    "userId" UUID NOT NULL,
    "publicKey" TEXT NOT NULL,
    "isClaimed" BOOLEAN NOT NULL DEFAULT false,
    "sealedAnswer" TEXT,
    "logRef" TEXT,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "ReceiptRequest_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Restore" (
    "tenantId" UUID NOT NULL,
    "backedUpAt" TIMESTAMPTZ(3) NOT NULL,
    "restoredAt" TIMESTAMPTZ(3) NOT NULL,
    "leaseOwner" UUID,
    "fault" TEXT,
    "faultAt" TEXT,
    "resumedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Restore_pkey" PRIMARY KEY ("tenantId")
);

-- CreateTable
CREATE TABLE "LanguageModel" (
    "tenantId" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "provider" TEXT NOT NULL,
    "modelId" TEXT NOT NULL,
    "baseUrl" TEXT,
    "timeoutSeconds" INTEGER NOT NULL,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "LanguageModel_pkey" PRIMARY KEY ("tenantId","name")
);

-- CreateTable
CREATE TABLE "WorkflowVersion" (
    "tenantId" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "source" TEXT NOT NULL,
    "definition" JSONB NOT NULL,
    "digest" TEXT NOT NULL,
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "WorkflowVersion_pkey" PRIMARY KEY ("tenantId","name","version")
);

-- CreateTable
CREATE TABLE "RunStep" (
    "runId" UUID NOT NULL,
    "key" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "state" "StepState" NOT NULL,
    "sealedOutput" TEXT,
    "digest" TEXT,
    "detail" JSONB,
    "inputTokens" INTEGER NOT NULL DEFAULT 0,
    "outputTokens" INTEGER NOT NULL DEFAULT 0,
    "isInherited" BOOLEAN NOT NULL DEFAULT false,
    "startedAt" TIMESTAMPTZ(3) NOT NULL,
    "finishedAt" TIMESTAMPTZ(3),

    CONSTRAINT "RunStep_pkey" PRIMARY KEY ("runId","key")
);

-- CreateTable
CREATE TABLE "Route" (
    "tenantId" UUID NOT NULL,
    "channelId" UUID NOT NULL,
    "setting" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "streak" INTEGER NOT NULL,

    CONSTRAINT "Route_pkey" PRIMARY KEY ("channelId","setting","model")
);

-- CreateIndex
CREATE UNIQUE INDEX "Tenant_name_key" ON "Tenant"("name");

-- CreateIndex
CREATE UNIQUE INDEX "App_tenantId_name_key" ON "App"("tenantId", "name");

-- CreateIndex
CREATE UNIQUE INDEX "Credential_pubkey_key" ON "Credential"("pubkey");

-- CreateIndex
CREATE UNIQUE INDEX "Credential_tenantId_provider_name_key" ON "Credential"("tenantId", "provider", "name");

-- CreateIndex
CREATE INDEX "AuditEntry_tenantId_action_seq_idx" ON "AuditEntry"("tenantId", "action", "seq");

-- CreateIndex
CREATE INDEX "AuditEntry_tenantId_target_idx" ON "AuditEntry"("tenantId", "target");

-- CreateIndex
CREATE UNIQUE INDEX "ConnectorGrant_appId_connector_key" ON "ConnectorGrant"("appId", "connector");

-- CreateIndex
CREATE INDEX "Action_inboxId_idx" ON "Action"("inboxId");

-- CreateIndex
CREATE INDEX "Action_tenantId_state_id_idx" ON "Action"("tenantId", "state", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Action_runId_key_key" ON "Action"("runId", "key");

-- CreateIndex
CREATE UNIQUE INDEX "Alert_tenantId_name_key" ON "Alert"("tenantId", "name");

-- CreateIndex
CREATE UNIQUE INDEX "AlertMessage_eventId_key" ON "AlertMessage"("eventId");

-- CreateIndex
CREATE INDEX "AlertMessage_alertId_id_idx" ON "AlertMessage"("alertId", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Ask_messageId_key" ON "Ask"("messageId");

-- CreateIndex
CREATE UNIQUE INDEX "Ask_delegateRunId_key" ON "Ask"("delegateRunId");

-- CreateIndex
CREATE INDEX "Ask_inboxId_idx" ON "Ask"("inboxId");

-- CreateIndex
CREATE INDEX "Ask_tenantId_kind_state_id_idx" ON "Ask"("tenantId", "kind", "state", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Ask_runId_key_key" ON "Ask"("runId", "key");

-- CreateIndex
CREATE INDEX "CanvasRow_projectId_idx" ON "CanvasRow"("projectId");

-- CreateIndex
CREATE INDEX "CanvasPublication_projectId_idx" ON "CanvasPublication"("projectId");

-- CreateIndex
CREATE INDEX "Claim_projectId_id_idx" ON "Claim"("projectId", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Claim_channelId_source_key" ON "Claim"("channelId", "source");

-- CreateIndex
CREATE INDEX "Project_tenantId_idx" ON "Project"("tenantId");

-- CreateIndex
CREATE INDEX "ProjectMember_userId_idx" ON "ProjectMember"("userId");

-- CreateIndex
CREATE INDEX "Evidence_projectId_seq_idx" ON "Evidence"("projectId", "seq");

-- CreateIndex
CREATE INDEX "Origin_projectId_speaker_idx" ON "Origin"("projectId", "speaker");

-- CreateIndex
CREATE INDEX "Revision_digest_idx" ON "Revision"("digest");

-- CreateIndex
CREATE INDEX "Citation_evidenceId_projectId_idx" ON "Citation"("evidenceId", "projectId");

-- CreateIndex
CREATE INDEX "Review_projectId_artifactId_revision_idx" ON "Review"("projectId", "artifactId", "revision");

-- CreateIndex
CREATE UNIQUE INDEX "GateDecision_projectId_receiptId_key" ON "GateDecision"("projectId", "receiptId");

-- CreateIndex
CREATE INDEX "Plan_projectId_idx" ON "Plan"("projectId");

-- CreateIndex
CREATE INDEX "Handoff_projectId_idx" ON "Handoff"("projectId");

-- CreateIndex
CREATE INDEX "BoardLink_projectId_idx" ON "BoardLink"("projectId");

-- CreateIndex
CREATE UNIQUE INDEX "Engagement_projectId_key" ON "Engagement"("projectId");

-- CreateIndex
CREATE UNIQUE INDEX "Engagement_tenantId_name_key" ON "Engagement"("tenantId", "name");

-- CreateIndex
CREATE INDEX "User_tenantId_idx" ON "User"("tenantId");

-- CreateIndex
CREATE UNIQUE INDEX "User_email_tenantId_key" ON "User"("email", "tenantId");

-- CreateIndex
CREATE UNIQUE INDEX "User_oidcIssuer_oidcSubject_tenantId_key" ON "User"("oidcIssuer", "oidcSubject", "tenantId");

-- CreateIndex
CREATE UNIQUE INDEX "Invitation_tokenHash_key" ON "Invitation"("tokenHash");

-- CreateIndex
CREATE UNIQUE INDEX "Invitation_email_tenantId_key" ON "Invitation"("email", "tenantId");

-- CreateIndex
CREATE INDEX "Session_userId_idx" ON "Session"("userId");

-- CreateIndex
CREATE UNIQUE INDEX "ApiKey_tokenHash_key" ON "ApiKey"("tokenHash");

-- CreateIndex
CREATE INDEX "ApiKey_tenantId_idx" ON "ApiKey"("tenantId");

-- CreateIndex
CREATE INDEX "Throttle_expire_idx" ON "Throttle"("expire");

-- CreateIndex
CREATE UNIQUE INDEX "Mapping_intakeSecretHash_key" ON "Mapping"("intakeSecretHash");

-- CreateIndex
CREATE UNIQUE INDEX "Mapping_tenantId_name_key" ON "Mapping"("tenantId", "name");

-- CreateIndex
CREATE INDEX "Channel_tenantId_community_uuid_idx" ON "Channel"("tenantId", "community", "uuid");

-- CreateIndex
CREATE UNIQUE INDEX "Channel_mappingId_community_uuid_key" ON "Channel"("mappingId", "community", "uuid");

-- CreateIndex
CREATE UNIQUE INDEX "Signer_community_pubkey_key" ON "Signer"("community", "pubkey");

-- CreateIndex
CREATE UNIQUE INDEX "InboxEvent_tenantId_community_eventId_key" ON "InboxEvent"("tenantId", "community", "eventId");

-- CreateIndex
CREATE INDEX "Run_lane_seq_idx" ON "Run"("lane", "seq");

-- CreateIndex
CREATE UNIQUE INDEX "Run_inboxId_agent_step_retry_key" ON "Run"("inboxId", "agent", "step", "retry");

-- CreateIndex
CREATE UNIQUE INDEX "OutboxPart_eventId_key" ON "OutboxPart"("eventId");

-- CreateIndex
CREATE INDEX "OutboxPart_inboxId_idx" ON "OutboxPart"("inboxId");

-- CreateIndex
CREATE INDEX "OutboxPart_lane_seq_idx" ON "OutboxPart"("lane", "seq");

-- CreateIndex
CREATE INDEX "DeadLetter_inboxId_idx" ON "DeadLetter"("inboxId");

-- AddForeignKey
ALTER TABLE "App" ADD CONSTRAINT "App_tenantId_fkey" FOREIGN KEY ("tenantId") REFERENCES "Tenant"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Credential" ADD CONSTRAINT "Credential_tenantId_fkey" FOREIGN KEY ("tenantId") REFERENCES "Tenant"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AuditEntry" ADD CONSTRAINT "AuditEntry_tenantId_fkey" FOREIGN KEY ("tenantId") REFERENCES "Tenant"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Project" ADD CONSTRAINT "Project_tenantId_fkey" FOREIGN KEY ("tenantId") REFERENCES "Tenant"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Project" ADD CONSTRAINT "Project_appId_fkey" FOREIGN KEY ("appId") REFERENCES "App"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ProjectMember" ADD CONSTRAINT "ProjectMember_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ProjectMember" ADD CONSTRAINT "ProjectMember_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ErasedEvidence" ADD CONSTRAINT "ErasedEvidence_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Withdrawal" ADD CONSTRAINT "Withdrawal_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Artifact" ADD CONSTRAINT "Artifact_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Revision" ADD CONSTRAINT "Revision_projectId_artifactId_fkey" FOREIGN KEY ("projectId", "artifactId") REFERENCES "Artifact"("projectId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Citation" ADD CONSTRAINT "Citation_projectId_artifactId_fkey" FOREIGN KEY ("projectId", "artifactId") REFERENCES "Artifact"("projectId", "id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Review" ADD CONSTRAINT "Review_projectId_artifactId_revision_fkey" FOREIGN KEY ("projectId", "artifactId", "revision") REFERENCES "Revision"("projectId", "artifactId", "revision") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "GateDecision" ADD CONSTRAINT "GateDecision_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Plan" ADD CONSTRAINT "Plan_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Dispatch" ADD CONSTRAINT "Dispatch_planId_fkey" FOREIGN KEY ("planId") REFERENCES "Plan"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Handoff" ADD CONSTRAINT "Handoff_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "BoardLink" ADD CONSTRAINT "BoardLink_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "User" ADD CONSTRAINT "User_tenantId_fkey" FOREIGN KEY ("tenantId") REFERENCES "Tenant"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Invitation" ADD CONSTRAINT "Invitation_tenantId_fkey" FOREIGN KEY ("tenantId") REFERENCES "Tenant"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Invitation" ADD CONSTRAINT "Invitation_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Invitation" ADD CONSTRAINT "Invitation_issuerId_fkey" FOREIGN KEY ("issuerId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Session" ADD CONSTRAINT "Session_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ApiKey" ADD CONSTRAINT "ApiKey_tenantId_fkey" FOREIGN KEY ("tenantId") REFERENCES "Tenant"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ApiKey" ADD CONSTRAINT "ApiKey_appId_fkey" FOREIGN KEY ("appId") REFERENCES "App"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ApiKey" ADD CONSTRAINT "ApiKey_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ApiKey" ADD CONSTRAINT "ApiKey_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Mapping" ADD CONSTRAINT "Mapping_tenantId_fkey" FOREIGN KEY ("tenantId") REFERENCES "Tenant"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Mapping" ADD CONSTRAINT "Mapping_appId_fkey" FOREIGN KEY ("appId") REFERENCES "App"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "MappingVersion" ADD CONSTRAINT "MappingVersion_mappingId_fkey" FOREIGN KEY ("mappingId") REFERENCES "Mapping"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Channel" ADD CONSTRAINT "Channel_mappingId_fkey" FOREIGN KEY ("mappingId") REFERENCES "Mapping"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Signer" ADD CONSTRAINT "Signer_credentialId_fkey" FOREIGN KEY ("credentialId") REFERENCES "Credential"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "InboxEvent" ADD CONSTRAINT "InboxEvent_channelId_fkey" FOREIGN KEY ("channelId") REFERENCES "Channel"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_inboxId_fkey" FOREIGN KEY ("inboxId") REFERENCES "InboxEvent"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "OutboxPart" ADD CONSTRAINT "OutboxPart_inboxId_fkey" FOREIGN KEY ("inboxId") REFERENCES "InboxEvent"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "OutboxPart" ADD CONSTRAINT "OutboxPart_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "DeadLetter" ADD CONSTRAINT "DeadLetter_inboxId_fkey" FOREIGN KEY ("inboxId") REFERENCES "InboxEvent"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- access.sql
CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
END $$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "AuditEntry"
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- alerts.sql
CREATE INDEX "AlertMessage_unsent" ON "AlertMessage" ("availableAt") WHERE "availableAt" IS NOT NULL;

-- An alert bears an agent's key and has no outbox row, yet nobody else sent it.
CREATE FUNCTION excuse_alert() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RETURN CASE WHEN NOT EXISTS (SELECT FROM "AlertMessage" WHERE "eventId" = NEW."foreignEventId") THEN NEW END;
END $$;

CREATE TRIGGER excuse_alert BEFORE UPDATE OF "foreignEventId" ON "Signer" FOR EACH ROW EXECUTE FUNCTION excuse_alert();

-- asks.sql
-- A run that is still running keeps the nudge, and is queued again instead of going to wait.
CREATE FUNCTION resume_run(run uuid) RETURNS void LANGUAGE sql AS $$
  UPDATE "Run" SET "isNudged" = true,
    "availableAt" = CASE WHEN state = 'waiting' THEN now() ELSE "availableAt" END,
    state = CASE WHEN state = 'waiting' THEN 'queued' ELSE state END
  WHERE id = run AND "finishedAt" IS NULL
$$;

-- A trigger, because a delegate and its delegator can be settled by one statement.
CREATE FUNCTION close_asks() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  -- Nobody would read a delegate's report now, or hold it to its deadline.
  WITH closed AS (
    UPDATE "Ask" SET state = 'cancelled', "closedAt" = now() WHERE "runId" = NEW.id AND state = 'open' RETURNING "delegateRunId"
  )
  UPDATE "Run" SET "cancelledBy" = 'its delegator', "isNudged" = true, "availableAt" = now(),
    state = CASE WHEN state = 'waiting' THEN 'queued' ELSE state END
  WHERE id = ANY (ARRAY(SELECT "delegateRunId" FROM closed)) AND "finishedAt" IS NULL AND "cancelledBy" IS NULL;
  PERFORM resume_run(NEW."parentId");
  UPDATE "Ask" SET state = 'answered', "closedAt" = now(),
    answer = CASE WHEN NEW.state = 'failed' THEN 'escalated' ELSE NEW.state::text END
  WHERE "delegateRunId" = NEW.id AND state = 'open';
  RETURN NULL;
END $$;

CREATE TRIGGER close_asks AFTER UPDATE OF "finishedAt" ON "Run" FOR EACH ROW
  WHEN (OLD."finishedAt" IS NULL AND NEW."finishedAt" IS NOT NULL AND (NEW."hasEffects" OR NEW."parentId" IS NOT NULL))
  EXECUTE FUNCTION close_asks();

CREATE INDEX "Run_awaiting_brief" ON "Run" ("briefId") WHERE "briefId" IS NOT NULL;
CREATE INDEX "Run_cancelling" ON "Run" ("leaseOwner") WHERE "cancelledBy" IS NOT NULL AND state = 'running';

CREATE INDEX "Ask_approvals" ON "Ask" ("appId", state, id NULLS FIRST) WHERE kind <> 'handoff';
CREATE INDEX "Ask_handoffs" ON "Ask" ("appId", state, id NULLS FIRST) WHERE kind = 'handoff';
CREATE INDEX "Ask_silent" ON "Ask" ("appId", "closedAt") WHERE kind = 'handoff' AND state = 'expired';

-- canvas.sql
CREATE FUNCTION bind_canvases() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  WITH bound AS (
    SELECT c.id AS "channelId", p.id AS "projectId"
    FROM "Mapping" m JOIN "MappingVersion" v ON (v."mappingId", v.version) = (m.id, m.version)
      CROSS JOIN jsonb_to_recordset(v.document->'channels') AS mapped(id uuid, project text)
      JOIN "Channel" c ON (c."mappingId", c.uuid) = (m.id, mapped.id) AND c.active
      JOIN "Project" p ON (p.id, p."tenantId", p."appId") = (mapped.project, m."tenantId", m."appId")
    WHERE m.id = NEW.id
  ), unbound AS (
    DELETE FROM "CanvasPublication" WHERE "channelId" IN (
      SELECT id FROM "Channel" WHERE "mappingId" = NEW.id EXCEPT SELECT "channelId" FROM bound)
  )
  INSERT INTO "CanvasPublication" AS known ("channelId", "projectId") SELECT * FROM bound
  ON CONFLICT ("channelId") DO UPDATE SET "projectId" = excluded."projectId", marker = NULL, markdown = NULL,
    "eventId" = NULL, "publishedAt" = NULL, "headId" = NULL, "checkedAt" = NULL, since = NULL, "leaseOwner" = NULL
  WHERE known."projectId" <> excluded."projectId";
  RETURN NULL;
END $$;

-- At commit, when the mapping's version and channels have been written too.
CREATE CONSTRAINT TRIGGER bind_canvases AFTER INSERT OR UPDATE ON "Mapping" DEFERRABLE INITIALLY DEFERRED
  FOR EACH ROW EXECUTE FUNCTION bind_canvases();

-- The marker moves whenever anything that the index is rendered from may have changed.
CREATE VIEW "CanvasTarget" AS
  SELECT b.*, c."tenantId", c.community, c.uuid, c.name, c."pausedAt", c."mappingId", m.version AS "mappingVersion",
    concat_ws('/', p.id, p.version, m.version, b.requests, md5(concat(c.name, (
      SELECT json_agg(ARRAY[u.name, u.role::text] ORDER BY u.id)
      FROM "ProjectMember" JOIN "User" u ON u.id = "userId" WHERE "projectId" = p.id)))) AS "currentMarker",
    EXISTS (SELECT FROM "Process" WHERE 'canvas' = ANY(roles) AND "aliveUntil" > now()) AS "hasWorker"
  FROM "CanvasPublication" b JOIN "Channel" c ON c.id = b."channelId" JOIN "Mapping" m ON m.id = c."mappingId"
    JOIN "Project" p ON p.id = b."projectId";

-- claims.sql
CREATE INDEX "Observation_unchecked" ON "Observation" ("receivedAt") WHERE "sealedText" IS NOT NULL;

-- design.sql
ALTER TABLE "Evidence" ADD COLUMN search tsvector
  GENERATED ALWAYS AS (to_tsvector('english', coalesce(folded, body))) STORED;

CREATE INDEX "Evidence_search" ON "Evidence" USING gin (search);

-- The planner's statistics hold sample values, which a withdrawal would not reach.
ALTER TABLE "Evidence" ALTER body SET STATISTICS 0, ALTER folded SET STATISTICS 0;
ALTER TABLE "Revision" ALTER nodes SET STATISTICS 0;
ALTER TABLE "Review" ALTER rows SET STATISTICS 0;

ALTER TABLE "ApiKey" ADD CONSTRAINT "ApiKey_project_is_for_agents" CHECK ("projectId" IS NULL OR agent IS NOT NULL);

-- identity.sql
ALTER TABLE "ApiKey" ADD CONSTRAINT "ApiKey_one_owner" CHECK (num_nonnulls("userId", agent) = 1);

-- mappings.sql
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "MappingVersion"
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE UNIQUE INDEX "Channel_one_holder" ON "Channel" (community, uuid) WHERE held;
CREATE UNIQUE INDEX "Channel_once_per_tenant" ON "Channel" ("tenantId", community, uuid) WHERE active;

-- operations.sql
INSERT INTO "ActivityMark" ("countedUntil") VALUES ('epoch');

CREATE INDEX "InboxEvent_received" ON "InboxEvent" ("appId", "receivedAt");
CREATE INDEX "OutboxPart_published" ON "OutboxPart" ("appId", "finishedAt") WHERE state = 'published';
CREATE INDEX "DeadLetter_created" ON "DeadLetter" ("appId", "createdAt");

-- Lists ask for an order that no primary key has (NULLS FIRST), or the planner would walk all history for a rare state.
CREATE INDEX "InboxEvent_by_app" ON "InboxEvent" ("appId", state, id NULLS FIRST);
CREATE INDEX "InboxEvent_by_channel" ON "InboxEvent" ("channelId", state, id NULLS FIRST);
CREATE INDEX "InboxEvent_by_app_reason" ON "InboxEvent" ("appId", state, reason, id NULLS FIRST) WHERE reason IS NOT NULL;
CREATE INDEX "InboxEvent_by_channel_reason" ON "InboxEvent" ("channelId", state, reason, id NULLS FIRST) WHERE reason IS NOT NULL;
CREATE INDEX "Run_by_app" ON "Run" ("appId", state, id NULLS FIRST);
CREATE INDEX "Run_by_channel" ON "Run" ("channelId", state, id NULLS FIRST);
CREATE INDEX "OutboxPart_by_app" ON "OutboxPart" ("appId", state, id NULLS FIRST);
CREATE INDEX "OutboxPart_by_channel" ON "OutboxPart" ("channelId", state, id NULLS FIRST);
CREATE INDEX "DeadLetter_by_app" ON "DeadLetter" ("appId", state, id NULLS FIRST);
CREATE INDEX "DeadLetter_by_app_class" ON "DeadLetter" ("appId", state, "errorClass", id NULLS FIRST);

-- pipeline.sql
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

-- workflows.sql
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "WorkflowVersion"
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "ConnectorVersion"
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- However a run loses its lease, a call that was under way has an outcome that nobody will now record.
CREATE FUNCTION close_actions() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  UPDATE "Action" SET state = 'reconciliation_required' WHERE "runId" = NEW.id AND state = 'dispatching';
  UPDATE "Action" SET state = 'refused', reason = coalesce(NEW.reason, 'cancelled'), "finishedAt" = now()
  WHERE "runId" = NEW.id AND state = 'pending' AND NEW."finishedAt" IS NOT NULL;
  RETURN NULL;
END $$;

CREATE TRIGGER close_actions AFTER UPDATE OF "leaseToken" ON "Run" FOR EACH ROW
  WHEN (OLD."leaseToken" IS NOT NULL AND NEW."hasEffects") EXECUTE FUNCTION close_actions();

CREATE INDEX "RunStep_unpurged" ON "RunStep" ("finishedAt") WHERE "sealedOutput" IS NOT NULL;
CREATE INDEX "Action_unpurged" ON "Action" (coalesce("finishedAt", "dispatchedAt")) WHERE "sealedArguments" IS NOT NULL;
CREATE INDEX "Action_by_app" ON "Action" ("appId", state, id NULLS FIRST);
