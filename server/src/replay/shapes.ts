// A picture for print, as shapes that SVG and TikZ can both draw. Units are points, and y grows downwards.

export const COLOURS = {
  ink: '1F2328',
  faint: '858D96',
  paper: 'FFFFFF',
  blue: '1A66D2',
  amber: 'A86400',
  gold: 'F5B52E',
  green: '157A4A',
  violet: '8246D6',
  red: 'CF2238',
  teal: '0A7785',
};
export type Colour = keyof typeof COLOURS;

export const DASHES = { dashed: [4, 2.5], dotted: [0.8, 2] };

export interface Style {
  stroke?: Colour;
  fill?: Colour;
  /** Of the fill. */
  opacity?: number;
  weight?: number;
  dashes?: keyof typeof DASHES;
}

export interface Point {
  x: number;
  y: number;
}

export type Shape =
  | { kind: 'line'; from: Point; to: Point; hasHead?: boolean; style: Style }
  | { kind: 'box'; from: Point; to: Point; style: Style }
  | { kind: 'dot'; at: Point; radius: number; style: Style }
  /** `at` is level with the middle of the letters. `angle` is in degrees, clockwise. */
  | {
      kind: 'text';
      at: Point;
      text: string;
      colour: Colour;
      size: number;
      align: 'start' | 'middle' | 'end';
      angle?: number;
    };

export interface Picture {
  title: string;
  width: number;
  height: number;
  /** From the bottom layer up. */
  shapes: Shape[];
}

/** An estimate, as the font is the reader's. */
export const textWidth = (text: string, size: number): number => 0.56 * size * [...text].length;

export const rounded = (value: number): number => Number(value.toFixed(1));
