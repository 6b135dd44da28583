/** What `fit` drives. No public promise: it may change in any release. */
export {
  type Candidate,
  type Entrant,
  type Part,
  type PortfolioContext,
  type TableSplit,
  trainPortfolio,
} from "./portfolio.js";
export { clip } from "./step.js";
