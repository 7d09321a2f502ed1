import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { eventAt, stateAt } from '../../../server/src/trace';
import { Button } from '../shared/controls';
import { inEditor, post } from '../shared/host';
import { Events } from './cards/events';
import { InFlight } from './cards/in-flight';
import { Invariants } from './cards/invariants';
import { Outcome } from './cards/outcome';
import { Rules } from './cards/rules';
import { Source } from './cards/source';
import { Variables } from './cards/variables';
import { type Landmarks, playbackKeys, useKeys } from './commands';
import { Header, RunNotices } from './header';
import { SpaceTime } from './lanes/space-time';
import { LoopCard } from './loop/card';
import type { Alternatives, ReplayRequest, Run } from './messages';
import { Network } from './network/network';
import type { ReplayContext } from './context';
import { entryCursors } from './timeline';
import { Transport } from './transport';
import { useFollow, usePlayback } from './use-playback';
import { WhatIf } from './what-if';
import './cards/cards.css';
import './replay.css';

/** The editor's highlight follows a step, but not each frame of a fast replay. */
const SETTLE_MS = 40;

interface ReplayProps {
  title: string;
  run: Run;
  alternatives: Alternatives | null;
  /** The progress or failure of a rerun. */
  children?: ComponentChildren;
}

export function Replay({ title, run, alternatives, children }: ReplayProps): VNode {
  const { trace } = run;
  const { context, sourceLine } = useReplayContext(run);
  const { playback, event, chosen } = context;
  const [asking, setAsking] = useState(false);
  const landmarks = useMemo(
    (): Landmarks => ({
      entries: entryCursors(trace),
      violations: trace.violations.map(({ cursor }) => cursor).sort((a, b) => a - b),
    }),
    [trace],
  );
  const toggleWhatIf = (): void => {
    playback.step(0);
    setAsking(inEditor && !asking);
  };
  useKeys({
    ...playbackKeys(playback, landmarks),
    s: () => event?.line && context.citesScenario && context.revealLine(event.line),
    w: toggleWhatIf,
    escape: () => (asking ? setAsking(false) : chosen !== null && context.choose(chosen)),
  });

  return (
    <main class="page">
      {useMemo(
        () => (
          <Header title={title} run={run} />
        ),
        [title, run],
      )}
      {children}
      {useMemo(
        () => (
          <RunNotices run={run} />
        ),
        [run],
      )}
      <div class="transport">
        <Transport context={context} landmarks={landmarks}>
          {inEditor && <Button label="What if…" icon="branch" shortcut="W" pressed={asking} onClick={toggleWhatIf} />}
        </Transport>
        {asking && <WhatIf context={context} alternatives={alternatives} onClose={() => setAsking(false)} />}
      </div>
      <div class="cards">
        {!trace.loop && <Network context={context} />}
        <SpaceTime context={context} />
        {useMemo(
          () => (
            <LoopCard context={context} />
          ),
          [trace, playback],
        )}
        {trace.loop && <Network context={context} />}
        <Variables context={context} />
        <Rules context={context} />
        <InFlight context={context} />
        <Invariants context={context} />
        <Events context={context} />
        {useMemo(
          () => (
            <Outcome context={context} />
          ),
          [trace],
        )}
        {!inEditor && <Source text={trace.recipe.text} line={sourceLine} />}
      </div>
    </main>
  );
}

/** `sourceLine` is the line that an exported page marks in its own copy of the scenario. */
function useReplayContext(run: Run): { context: ReplayContext; sourceLine: number | null } {
  const { trace } = run;
  const playback = usePlayback(run);
  const cursor = useFollow(playback, 'cursor');
  const [chosenName, setChosenName] = useState<string | null>(null);
  const [revealed, setRevealed] = useState<{ line: number; cursor: number } | null>(null);
  const moment = useMemo(
    () => ({
      state: stateAt(trace, cursor),
      event: cursor > 0 ? eventAt(trace, cursor - 1) : null,
      broken: trace.violations.filter((violation) => violation.cursor === cursor),
    }),
    [trace, cursor],
  );
  useEffect(() => {
    const tell = (): void => post<ReplayRequest>({ type: 'showStep', cursor, reveals: document.hasFocus() });
    const timer = setTimeout(tell, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [trace, cursor]);
  // By name, so that the choice survives a rerun that reorders the sites.
  const chosen = chosenName === null ? -1 : trace.sites.indexOf(chosenName);
  const choose = (site: number): void => setChosenName(site === chosen ? null : trace.sites[site]);
  const revealLine = (line: number): void => {
    post<ReplayRequest>({ type: 'revealLine', line });
    setRevealed({ line, cursor: playback.cursor });
    document.querySelector('[data-card=source]')?.scrollIntoView({ block: 'nearest' });
  };
  const citesScenario = run.origin !== 'counterexample';
  return {
    context: { trace, playback, ...moment, chosen: chosen < 0 ? null : chosen, choose, revealLine, citesScenario },
    sourceLine: revealed?.cursor === cursor ? revealed.line : (moment.event?.line ?? null),
  };
}
