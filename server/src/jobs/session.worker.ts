import type { QUESTIONS } from './loop-questions';
import { type Delivery, LoopSession, type News, type Revision } from './loop-session';
import { type Job, serveJobs } from './serve';

const session = new LoopSession();

const jobs = {
  hear: (news: News) => session.hear(news),
  analyse: (revision: Revision, job: Job<Delivery>) => session.analyse(revision, job),
  ask: (asked: { revision: Revision; question: keyof typeof QUESTIONS; params: unknown }, job: Job<never>) =>
    session.ask(asked.revision, asked.question, asked.params as never, job),
};
export type SessionJobs = typeof jobs;

serveJobs(jobs);
