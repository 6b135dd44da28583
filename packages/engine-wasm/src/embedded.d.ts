/** What `scripts/build.js` writes: the module and the workers' script, or null if it had no Emscripten. */
declare const embedded: { readonly base64: string; readonly script: string } | null;
export default embedded;
