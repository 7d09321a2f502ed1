/** Called now and then during long work. It returns false to ask for a stop. */
export type Monitor = (done: number, total: number | null, message: string) => boolean;

export const UNMONITORED: Monitor = () => true;
