import type { FrameLocator, Page } from 'playwright-core';

/** The replay as a user sees it, in a panel or in an exported page. */
export class ReplayView {
  constructor(readonly root: FrameLocator | Page) {}

  card(title: string) {
    return this.root.getByRole('region', { name: title, exact: true });
  }

  button(name: string) {
    return this.root.getByRole('button', { name, exact: true });
  }

  get slider() {
    return this.root.getByRole('slider', { name: 'Step' });
  }

  cursor = async () => Number(await this.slider.inputValue());
  summary = () => this.root.getByRole('list', { name: 'Summary' }).getByRole('listitem').allInnerTexts();
  narration = () => this.root.locator('.narration p').innerText();
  notices = async () => (await this.root.locator('.notice').allInnerTexts()).join('\n');

  /** The tooltips of the network's shapes that match `selector`. */
  drawn = (selector: string) => this.card('Network').locator(`.figure ${selector} > title`).allTextContents();

  seek(cursor: number) {
    return this.slider.fill(String(cursor));
  }

  press(key: string) {
    return this.root.locator('body').press(key);
  }

  async export(item: string) {
    await this.button('Export').click();
    await this.button(item).click();
  }
}

export const MARKUP_NAMES = ['<img src=x>', '</script><b>', '<!--&amp;', 'Zoë𝒳'];
export const MARKUP_SCENARIO = `sites ${MARKUP_NAMES.map((name) => `"${name}"`).join(', ')}
${MARKUP_NAMES.map((name, index) => `at ${index}ms "${name}" requests`).join('\n')}
`;

/** Its counterexample to progress is a cycle. */
export const KEEP_FATHER = 'sites 3\nchannels unordered\nmutate keep-father\ncheck requests 2\nlatency 2ms\n';
