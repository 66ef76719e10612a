import { expect, test } from 'vitest'
import { createGoverned } from '../support/governed.ts'

test('a database that keeps failing a run after its write costs it no attempt, and the reply tells of the write', async () => {
  const bridge = await createGoverned()
  await bridge.setPolicy({ effect: 'allow' })
  // A sequence outlives the rollback, so the checkpoint after the write meets a shutdown three times.
  await bridge.db.pool.query(`
    CREATE SEQUENCE outages;
    CREATE FUNCTION shut_down() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      IF nextval('outages') <= 3 THEN RAISE 'shutting down' USING ERRCODE = 'admin_shutdown'; END IF;
      RETURN NEW;
    END $$;
    CREATE TRIGGER shut_down BEFORE INSERT ON "RunStep" FOR EACH ROW
      WHEN (NEW.key = 'refund' AND NEW.state = 'done') EXECUTE FUNCTION shut_down()`)
  await bridge.start()
  const reply = await bridge.finalReply(bridge.mention({ text: 'A-1' }))
  expect(reply.content).toBe('Refund succeeded.\n\n> `shop.refund` was carried out.')
  expect(bridge.shop.writes).toHaveLength(1)
  expect(await bridge.prisma.run.findMany()).toMatchObject([{ state: 'done', attempts: 1 }])
})
