import { expect, test } from '@playwright/test'
import { renderDiagram } from '@waggle/design/diagrams'
import { deckHtml, reportHtml } from '@waggle/design/exports'
import { KINDS } from '@waggle/design/practice'
import { LONG_TEXTS, SAMPLE_FACTS, sampleArtifact, sampleRecords } from '../support/design-samples.ts'
import { violationsOn } from './support/inspect.ts'

function layoutFaults() {
  const within = (inner, outer) =>
    inner.x >= outer.x - 1 &&
    inner.y >= outer.y - 1 &&
    inner.x + inner.width <= outer.x + outer.width + 1 &&
    inner.y + inner.height <= outer.y + outer.height + 1
  const overlap = (a, b) =>
    a.x < b.x + b.width - 1 && b.x < a.x + a.width - 1 && a.y < b.y + b.height - 1 && b.y < a.y + a.height - 1
  return [...document.querySelectorAll('svg')].flatMap((svg) => {
    const frames = [...svg.querySelectorAll('[data-node-id] > rect:first-of-type')].map((frame) => ({
      id: frame.parentElement.dataset.nodeId,
      box: frame.getBBox(),
    }))
    const spilt = [...svg.querySelectorAll('text')].filter(
      (text) =>
        !within(text.getBBox(), (text.closest('[data-node-id]') ?? svg).querySelector('rect').getBBox()),
    )
    const covered = frames.filter(({ box }, index) =>
      frames.slice(0, index).some((other) => overlap(box, other.box)),
    )
    return [
      ...spilt.map((text) => `spills: ${text.textContent}`),
      ...covered.map(({ id }) => `overlaps: ${id}`),
    ].map((fault) => `${svg.ariaLabel.split(':')[0]} ${fault}`)
  })
}

for (const [name, options] of Object.entries({
  examples: {},
  'long labels': { texts: LONG_TEXTS },
  'many nodes': { copies: 6 },
})) {
  test(`with ${name}, no diagram spills text or overlaps nodes`, async ({ page }) => {
    await page.setContent(
      KINDS.map((kind) => renderDiagram(sampleArtifact(kind, options), SAMPLE_FACTS).svg).join(''),
    )
    await expect(page.locator('svg')).toHaveCount(KINDS.length)
    expect(await page.evaluate(layoutFaults)).toEqual([])
    await page.keyboard.press('Tab')
    await expect(page.locator('[data-node-id]').first()).toBeFocused()
  })
}

test('no slide overflows, and each prints on one page', async ({ page }) => {
  for (const texts of [LONG_TEXTS, []]) {
    await page.setContent(deckHtml(sampleRecords({ texts })))
    const overflowing = await page
      .locator('.slide, .body')
      .evaluateAll((parts) =>
        parts
          .filter((part) => part.scrollHeight > part.clientHeight + 1 || part.scrollWidth > part.clientWidth)
          .map((part) => part.closest('.slide').id),
      )
    expect(overflowing).toEqual([])
  }
  const pdf = await page.pdf({ preferCSSPageSize: true })
  expect(pdf.toString('latin1').match(/\/Type \/Page\b/g)).toHaveLength(await page.locator('.slide').count())
})

test('the report and the deck are accessible, and a citation leads to its evidence', async ({ page }) => {
  const records = sampleRecords()
  const artifacts = records.artifacts.filter(({ kind }) => kind === 'journey-map')
  for (const render of [reportHtml, deckHtml]) {
    await page.setContent(render({ ...records, artifacts }))
    expect(await violationsOn(page)).toEqual([])
    await page.getByRole('link', { name: 'E1', exact: true }).first().click()
    await expect(page.locator(':target')).toContainText('I saw someone cut a lampshade')
  }
})
