// esbuild gathers a view's imported style sheets into its .css bundle.
declare module '*.css';
