/**
 * The pages' one stylesheet. Charts take their colours from its variables, and so follow the reader's theme.
 */
export const STYLE = `
:root {
  color-scheme: light dark;
  --paper: #fff; --panel: #f5f6f8; --rule: #dde1e6; --ink: #1b1f24; --muted: #5d6670;
  --accent: #2563c9; --better: #0b7a5a; --worse: #c2491d;
}
@media (prefers-color-scheme: dark) {
  :root {
    --paper: #14171b; --panel: #1d2127; --rule: #323841; --ink: #e4e8ec; --muted: #9aa4af;
    --accent: #74a7f7; --better: #4cc79f; --worse: #f29066;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 66rem; margin: 0 auto; padding: 2rem clamp(0.75rem, 3vw, 1rem) 4rem; background: var(--paper); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
}
h1 { margin: 0 0 0.5rem; font-size: 1.75rem; line-height: 1.2; }
h2 { margin: 2.75rem 0 0.25rem; padding-top: 1rem; border-top: 1px solid var(--rule); font-size: 1.25rem; }
h3 { margin: 2rem 0 0.25rem; font-size: 1rem; }
p { max-width: 52rem; margin: 0.25rem 0 1rem; color: var(--muted); }
nav { display: flex; flex-wrap: wrap; gap: 0.25rem 1.25rem; }
a { color: var(--accent); text-decoration: none; }
a:hover { text-decoration: underline; }

.warnings {
  margin: 1rem 0; padding: 0.5rem 1rem; border-left: 3px solid var(--worse); background: var(--panel);
  font-size: 0.85rem; list-style: none;
}
.warnings li + li { margin-top: 0.4rem; }
.facts { display: flex; flex-wrap: wrap; gap: 0.5rem; margin: 1rem 0; }
.facts div { flex: 1 1 8rem; max-width: 100%; padding: 0.6rem 0.85rem; border-radius: 6px; background: var(--panel); }
dt { color: var(--muted); font-size: 0.8rem; }
dd { margin: 0; font-size: 1.15rem; font-weight: 600; overflow-wrap: break-word; }

.charts {
  display: grid; grid-template-columns: repeat(auto-fit, minmax(min(19rem, 100%), 1fr));
  gap: 1.5rem 2.5rem; margin: 1.25rem 0;
}
figure { container-type: inline-size; min-width: 0; max-width: 28rem; margin: 0; }
figcaption { margin-bottom: 0.25rem; font-size: 0.9rem; font-weight: 600; }
figcaption small { display: block; color: var(--muted); font-size: 0.8rem; font-weight: 400; }
figure svg { display: block; width: 100%; height: auto; overflow: visible; font: 12px system-ui, sans-serif; }
@container (min-width: 24rem) { figure svg { font-size: 10px; } }
figure text { white-space: pre; }
.key { display: flex; flex-wrap: wrap; gap: 0 1rem; margin-top: 0.35rem; color: var(--muted); font-size: 0.8rem; }
.key i { display: inline-block; width: 1rem; margin-right: 0.35rem; border-top: 2px solid; vertical-align: middle; }

.scroll { overflow: auto; }
.long { max-height: 44rem; }
table { width: 100%; border-spacing: 0; font-size: 0.85rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.3rem 0.6rem; border-bottom: 1px solid var(--rule); text-align: right; white-space: nowrap; }
th { position: sticky; max-width: min(20rem, 38vw); overflow: hidden; text-overflow: ellipsis; }
th { background: var(--paper); }
thead th { top: 0; z-index: 1; color: var(--muted); font-weight: 600; }
thead th { white-space: normal; overflow-wrap: normal; vertical-align: bottom; }
th:first-child { left: 0; padding-left: 0; text-align: left; }
thead th:first-child { z-index: 2; }
.wrap th { max-width: none; min-width: 9rem; white-space: normal; }
tbody th { font-weight: 500; }
td small { color: var(--muted); font-size: 0.75rem; font-weight: 400; }
.win { background: color-mix(in srgb, var(--better) 16%, transparent); }
.loss { background: color-mix(in srgb, var(--worse) 16%, transparent); }
.win::after, .tie::after, .loss::after { content: ""; display: inline-block; width: 0.9rem; font-size: 0.6rem; }
.win::after { content: "▲"; color: var(--better); }
.loss::after { content: "▼"; color: var(--worse); }
.best { font-weight: 700; }
@media print { .long { max-height: none; } nav { display: none; } figure { break-inside: avoid; } }
`;
