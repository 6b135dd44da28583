/** From models and results to what their pages show. No public promise: it may change in any release. */
export { modelReportOf } from "./model-report.js";
export { studyReportOf } from "./study-report.js";
