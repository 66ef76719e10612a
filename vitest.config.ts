import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    // Most tests wait on workers and relays, so even two cores keep four files going.
    maxWorkers: Math.max(4, availableParallelism() - 1),
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
    projects: [
      {
        extends: true,
        test: {
          name: 'protocol',
          include: ['packages/{core,buzz,test-relay}/**/*.test.ts', 'bench/*.test.ts'],
        },
      },
      {
        extends: true,
        test: {
          name: 'conformance',
          include: ['tests/conformance/**/*.test.ts'],
          exclude: process.env.CONFORMANCE_BUZZ_CLI ? [] : ['tests/conformance/cli.test.ts'],
        },
      },
      {
        extends: true,
        test: { name: 'acceptance', include: ['tests/acceptance/*.test.ts'], testTimeout: 180_000 },
      },
      {
        extends: true,
        test: { name: 'engagement', include: ['tests/engagement/*.test.ts'], testTimeout: 180_000 },
      },
      {
        extends: true,
        test: {
          name: 'product',
          include: ['{apps,packages,tests}/**/*.test.ts'],
          exclude: [
            '**/{node_modules,.next}/**',
            'packages/{core,buzz,test-relay}/**',
            'tests/{acceptance,conformance,engagement}/**',
          ],
          globalSetup: 'tests/support/servers.ts',
          // Loading the product afresh for each file would take a third of the run.
          isolate: false,
          unstubEnvs: true,
        },
      },
    ],
  },
})
