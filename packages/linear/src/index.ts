/**
 * Ridge and logistic regression on numbers, dates, categories and text, as an estimator.
 *
 * @module
 */
export { linear } from "./linear.js";
