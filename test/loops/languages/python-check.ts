import { checkLoops } from '../check';

export const check = (text: string) => checkLoops('py', `import numpy as np\nimport math\n${text}`);
