/** What the command line needs to know of a study. No public promise: it may change in any release. */
export { studyFiles } from "./folder.js";
