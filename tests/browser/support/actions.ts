import { expect } from '@playwright/test'

export async function chooseAction(page, of, action) {
  await page.getByRole('button', { name: `Actions for ${of}`, exact: true }).click()
  await page.getByRole('menuitem', { name: action }).click()
}

/** Fills in the open dialog's fields, by label, and presses its submit button. */
export async function submitDialog(page, fields = {}) {
  const dialog = page.getByRole('dialog')
  for (const [label, value] of Object.entries(fields))
    await dialog.getByLabel(label, { exact: true }).fill(value)
  await dialog.locator('[type=submit]').click()
}

/** Reads what the dialog shows once, and closes it. */
export async function takeSecret(page) {
  const dialog = page.getByRole('dialog')
  await expect(dialog).toContainText('It is shown only now.')
  const secret = await dialog.locator('code').last().innerText()
  await dialog.getByRole('button', { name: 'Done' }).click()
  return secret
}

export const rowOf = (page, text) => page.getByRole('row').filter({ hasText: text })

/** Goes there within the app, once that has started, which is much quicker than loading it again. */
export async function visit(page, path) {
  await page.evaluate((to) => next.router.push(to), path)
  await page.waitForURL(path)
}
