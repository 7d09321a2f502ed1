// A clause that does not fit, in words.
import type { RaceKind } from '../../../protocol/races';
import type { Dialect, Misfit } from './account';

export function describeMisfit(fault: Misfit, dialect: Dialect): [RaceKind, string] {
  const { name } = fault;
  const quoted = `\`${name}\``;
  switch (fault.kind) {
    case 'read-before-set': {
      const cure =
        dialect === 'do-concurrent'
          ? `local_init(${name})`
          : fault.update
            ? `reduction(${fault.update}:${name})`
            : `firstprivate(${name})`;
      return [
        'uninitialised-private',
        `${quoted} is private, so it has no value when this reads it. Set it first, or use \`${cure}\`.`,
      ];
    }
    case 'lost-value': {
      if (dialect === 'do-concurrent')
        return [
          'lost-private',
          `Several iterations of DO CONCURRENT set ${quoted}, so it is undefined when this reads it. Compute it after the loop.`,
        ];
      if (dialect === 'prange')
        return [
          'lost-private',
          `Each thread has its own ${quoted}, so this does not read what the loop stored in it. Store it in an array, or update it as a reduction, as in \`${name} += x\`.`,
        ];
      const cure = fault.update ? `reduction(${fault.update}:${name})` : `lastprivate(${name})`;
      return [
        'lost-private',
        `${quoted} is private to the loop, so this does not read what the loop stored in it. Use \`${cure}\`.`,
      ];
    }
    case 'lost-store': {
      const cures: Record<string, string | undefined> = {
        task: `Use \`shared(${name})\`, and wait for the task.`,
        sections: `Use \`lastprivate(${name})\`.`,
        single: `Use \`shared(${name})\` on the region, and no \`private\` here.`,
      };
      const cure = fault.update
        ? `Use \`reduction(${fault.update}:${name})\`.`
        : `Share it, and let one thread store it under \`single\`.`;
      return [
        'lost-private',
        `\`${fault.leaf}\` works on a copy of ${quoted}, so this does not read what was stored in it. ${cures[fault.leaf] ?? cure}`,
      ];
    }
    case 'unset-last':
      return [
        'wrong-clause',
        `\`lastprivate\` keeps the value of ${quoted} from the last iteration, which may skip this assignment. Use \`lastprivate(conditional: ${name})\`.`,
      ];
    case 'carried-private':
      return [
        'data-race',
        `Each thread has its own ${quoted}, so this does not read what the iteration before left in it. Set it first in each iteration, or update it as a reduction, as in \`${name} = max(${name}, x)\` or \`${name} += x\`.`,
      ];
    case 'partial-result':
      return [
        dialect === 'openmp' ? 'wrong-clause' : 'data-race',
        `${quoted} is a reduction, so this reads only one thread's share of it, and not the total so far. Use it after the loop, or run the loop in order.`,
      ];
    case 'overwritten':
      return [
        'wrong-clause',
        `Each iteration overwrites ${quoted}, so the reduction combines only the last value of each thread. Accumulate into it, or use \`lastprivate(${name})\`.`,
      ];
    case 'wrong-operator':
      return [
        'wrong-clause',
        `This updates ${quoted} with \`${fault.used}\`, but the threads' results are combined with \`${fault.listed}\`. ${dialect === 'openmp' || dialect === 'openacc' ? `Use \`reduction(${fault.used}:${name})\`.` : 'Use one operator.'}`,
      ];
    case 'wrong-step':
      return [
        'wrong-clause',
        `Each iteration adds ${fault.used} to ${quoted}, but \`linear\` steps it by ${fault.listed}. Use \`linear(${name}:${fault.used})\`.`,
      ];
    case 'outside-section':
      return fault.clause === 'map'
        ? [
            'wrong-clause',
            `This uses ${fault.element}, but only \`${fault.section}\` is mapped. Map the whole range, unless it is on the device already.`,
          ]
        : [
            'data-race',
            `This uses ${fault.element}, but only \`${fault.section}\` is reduced, so the threads have no copies of it. Reduce the whole range.`,
          ];
    case 'not-mapped-to':
      return [
        'wrong-clause',
        `This reads ${quoted} on the device, but its \`map\` does not copy it there. Use \`tofrom\`, unless it is on the device already.`,
      ];
    case 'not-mapped-from':
      return [
        'wrong-clause',
        `This writes ${quoted} on the device for the host to read afterwards, but its \`map\` does not copy it back. Use \`tofrom\`.`,
      ];
    case 'unmapped-scalar':
      return [
        'lost-private',
        `\`target\` works on a copy of the scalar ${quoted}, so this does not read what the device stored in it. Add \`map(tofrom: ${name})\`.`,
      ];
    case 'mergeable':
      return [
        'wrong-clause',
        `A \`mergeable\` task may or may not have its own copy of ${quoted}, so this may read either value. Add \`shared(${name})\`, or take \`mergeable\` off.`,
      ];
  }
}
