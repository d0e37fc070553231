/** Branches the chat at its last answer. Returns a function that gives the session now on screen. */
export async function branchChat({ page }) {
  let session
  page.on('request', (request) => {
    if (request.postData()?.includes('"consult.overview"')) session = request.postDataJSON().params.session
  })
  await page
    .getByRole('button', { name: /^Branch/, disabled: false })
    .last()
    .click()
  return () => session
}
