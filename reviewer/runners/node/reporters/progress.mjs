// A reporter for vitest and jest. It notes each file as it starts and ends, so a run that dies still tells where.
import { appendFileSync } from 'node:fs'

const progressFile = process.env.REVIEWER_EVENTS

function note(type, file) {
  appendFileSync(progressFile, JSON.stringify({ type, file }) + '\n')
}

export default class Progress {
  // vitest
  onTestModuleQueued(module) {
    note('file-start', module.moduleId)
  }

  onTestModuleEnd(module) {
    note('file-end', module.moduleId)
  }

  // jest
  onTestFileStart(test) {
    note('file-start', test.path)
  }

  onTestFileResult(test) {
    note('file-end', test.path)
  }
}
