// A reporter for `node --test`. It writes each event at once, so a run that dies still tells where.
import { appendFileSync } from 'node:fs'
import { resolve } from 'node:path'

const eventsFile = process.env.REVIEWER_EVENTS

function note(event) {
  appendFileSync(eventsFile, JSON.stringify(event) + '\n')
}

function outcomeOf(type, data) {
  if (data.skip !== undefined && data.skip !== false && type === 'test:pass') return 'skipped'
  if (data.todo !== undefined && data.todo !== false) return 'skipped'
  return type === 'test:pass' ? 'passed' : 'failed'
}

function messageOf(error) {
  const cause = error?.cause ?? error
  return String(cause?.stack ?? cause ?? '')
}

export default async function* report(events) {
  const titles = []
  // An error after a test has ended. It comes before the failure of its file.
  let lateError = null
  for await (const { type, data } of events) {
    // The runner makes a test of each file, named by its path.
    const isFile = data?.nesting === 0 && resolve(data.name ?? '') === data.file
    if (type === 'test:dequeue' && isFile) note({ type: 'file-start', file: data.file })
    if (type === 'test:complete' && isFile && !data.details?.error?.signal) note({ type: 'file-end', file: data.file })
    if (type === 'test:stderr') note({ type: 'output', file: resolve(data.file), message: data.message })
    if (type === 'test:diagnostic' && data.message.startsWith('Error')) lateError = data.message
    if (type === 'test:start') titles.splice(data.nesting, Infinity, data.name)
    if (type !== 'test:pass' && type !== 'test:fail') continue

    const outcome = outcomeOf(type, data)
    const error = data.details?.error
    const isPassedSuite = data.details?.type === 'suite' && outcome === 'passed'
    if (isPassedSuite || (error?.failureType === 'subtestsFailed' && !isFile)) continue
    if (isFile && lateError) note({ type: 'output', file: data.file, message: lateError })
    if (isFile) lateError = null
    note({
      type: 'result',
      file: data.file ?? '',
      titles: isFile ? [] : [...titles.slice(0, data.nesting), data.name],
      outcome,
      message: outcome === 'failed' ? messageOf(error) : '',
    })
  }
  note({ type: 'end' })
}
