import type { ComponentChildren, VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { eventAt, stateAt } from '../../../server/src/trace';
import { Button } from '../shared/controls';
import { inEditor, post } from '../shared/host';
import { Events } from './cards/events';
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
import type { Scene } from './scene';
import { entryCursors } from './timeline';
import { Transport } from './transport';
import { useFollow, usePlayback } from './use-playback';
import { WhatIf } from './what-if';
import './cards/cards.css';
import './replay.css';

interface ReplayProps {
  title: string;
  run: Run;
  alternatives: Alternatives | null;
  /** The progress or failure of a rerun. */
  children?: ComponentChildren;
}

export function Replay({ title, run, alternatives, children }: ReplayProps): VNode {
  const { trace } = run;
  const { scene, sourceLine } = useScene(run);
  const { playback, event, chosen } = scene;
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
    s: () => event?.line && scene.citesScenario && scene.revealLine(event.line),
    w: toggleWhatIf,
    escape: () => (asking ? setAsking(false) : chosen !== null && scene.choose(chosen)),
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
        <Transport scene={scene} landmarks={landmarks}>
          {inEditor && <Button label="What if…" icon="branch" shortcut="W" pressed={asking} onClick={toggleWhatIf} />}
        </Transport>
        {asking && <WhatIf scene={scene} alternatives={alternatives} onClose={() => setAsking(false)} />}
      </div>
      <div class="cards">
        {!trace.loop && <Network scene={scene} />}
        <SpaceTime scene={scene} />
        {useMemo(
          () => (
            <LoopCard scene={scene} />
          ),
          [trace, playback],
        )}
        {trace.loop && <Network scene={scene} />}
        <Variables scene={scene} />
        <Rules scene={scene} />
        <Invariants scene={scene} />
        <Events scene={scene} />
        {useMemo(
          () => (
            <Outcome scene={scene} />
          ),
          [trace],
        )}
        {!inEditor && <Source text={trace.recipe.text} line={sourceLine} />}
      </div>
    </main>
  );
}

/** `sourceLine` is the line that an exported page marks in its own copy of the scenario. */
function useScene(run: Run): { scene: Scene; sourceLine: number | null } {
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
    scene: { trace, playback, ...moment, chosen: chosen < 0 ? null : chosen, choose, revealLine, citesScenario },
    sourceLine: revealed?.cursor === cursor ? revealed.line : (moment.event?.line ?? null),
  };
}
