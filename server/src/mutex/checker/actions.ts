// A step's name, as one number: its kind, the site where it happens, and its subject.

export enum ActionKind {
  request,
  release,
  /** Its subject is the timer's slot. */
  timeout,
  /** Its subject is the suspect. */
  suspect,
  crash,
  // The subject of these two is a packet.
  deliver,
  lose,
}

export const actionOf = (kind: ActionKind, site: number, subject = 0): number => (subject << 8) | (site << 3) | kind;
export const kindOf = (action: number): ActionKind => action & 7;
export const siteOf = (action: number): number => (action >> 3) & 31;
export const subjectOf = (action: number): number => action >> 8;
