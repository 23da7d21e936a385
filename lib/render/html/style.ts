// The HTML report's look. What was observed is solid; what is only claimed is dashed or hatched.

const LIGHT =
  `--page:#f5f6f8;--card:#fff;--ink:#1c2128;--muted:#59636e;--line:#d8dde3;--well:#eff2f5;
  --good:#17692e;--warn:#8a5300;--bad:#b4202b;--seen:#1f63c6;--claim:#7d8896`;
const DARK =
  `--page:#0f1216;--card:#181c22;--ink:#e6eaef;--muted:#9ba6b2;--line:#313843;--well:#222830;
  --good:#5fd07c;--warn:#f0b849;--bad:#ff8c8c;--seen:#6cadff;--claim:#8995a3`;

export const STYLE: string = `
:root{color-scheme:light dark;${LIGHT}}
@media screen and (prefers-color-scheme:dark){:root{${DARK}}}
*{box-sizing:border-box;print-color-adjust:exact;-webkit-print-color-adjust:exact}
body{max-width:60rem;margin:0 auto;padding:1.5rem;background:var(--page);color:var(--ink);
  font:15px/1.5 system-ui,sans-serif;overflow-wrap:anywhere}
h1,h2,h3,p,ul,dl,dd{margin:0}
h2{font-size:1.05rem}
h2 .muted,small{font-weight:400}
h3{margin-bottom:.4rem;color:var(--muted);font-size:.85rem}
h3.named{color:var(--ink);font-size:1rem}
small{color:var(--muted);font-size:.85rem}
code{font:.9em ui-monospace,Menlo,Consolas,monospace;unicode-bidi:isolate;white-space:pre-wrap}
.muted{color:var(--muted)}
.holds,.added,.plus{--tone:var(--good)}
.differs,.content,.kind,.target{--tone:var(--warn)}
.incomplete,.removed,.minus,.alerts,.bad{--tone:var(--bad)}
.bad,.plus,.minus{color:var(--tone)}

.verdict,article{margin-bottom:1rem;padding:1.1rem 1.3rem;border:1px solid var(--line);
  border-radius:10px;background:var(--card)}
.verdict{border-top:5px solid var(--tone)}
h1{color:var(--tone);font-size:2rem;line-height:1.2}
h1+p{font-size:1.1rem}
nav{display:grid;grid-template-columns:auto fit-content(45%) 1fr;margin-top:.9rem}
nav a{display:grid;grid-column:1/-1;grid-template-columns:subgrid;gap:0 .9rem;align-items:baseline;
  padding:.4rem 0;border-top:1px solid var(--line);color:inherit;text-decoration:none}
nav a:hover code{text-decoration:underline}
article>header{display:flex;gap:1rem;align-items:baseline;justify-content:space-between}
article>section,.planes,.alerts{margin-top:1rem}
.said{margin-left:.6rem;padding-left:.8rem;border-left:2px solid var(--line);color:var(--muted)}
.notes{margin-top:.6rem;font-size:.9rem}
.next{display:flex;gap:.8rem;align-items:baseline;margin-top:.9rem;padding:.6rem .8rem;
  border-radius:6px;background:var(--well)}
.next strong{flex:none}
.next code{user-select:all}
footer{padding:.5rem 1.3rem;font-size:.85rem}
footer ul{margin-bottom:.5rem;padding-left:1.1rem}

.pill,.chip{flex:none;padding:.05rem .5rem;border-radius:1rem;color:var(--tone);font-size:.8rem;
  font-weight:600;text-align:center;white-space:nowrap;
  background:color-mix(in srgb,var(--tone) 13%,transparent)}
.pill{background:var(--tone);color:var(--card)}
:where(.chip){--tone:var(--muted)}
.alerts{padding:.5rem .8rem;border-left:3px solid var(--tone);list-style:none;
  background:color-mix(in srgb,var(--tone) 8%,transparent)}
.plain,.inputs,.tree,.tree ul{padding:0;list-style:none}
.plain>li,.alerts>li{padding:.2rem 0}
.source{display:flex;flex-wrap:wrap;gap:0 1rem;align-items:baseline;margin:.3rem 0 .2rem;
  padding:.35rem .7rem;border-radius:6px;background:var(--well)}
.source .muted{font-size:.85rem}

.tree ul{margin-left:.55rem;padding-left:.6rem;border-left:1px solid var(--line)}
.row{position:relative;display:flex;flex-wrap:wrap;gap:0 .6rem;align-items:baseline;
  padding:.12rem .4rem .12rem 1.3rem;border-radius:5px}
.row:hover{background:var(--well)}
.bulk{margin:.7rem 0 .2rem}
summary{cursor:pointer}
summary::-webkit-details-marker{display:none}
summary::before{content:"";position:absolute;left:.4rem;top:.55rem;border:.28rem solid transparent;
  border-right:0;border-left:.42rem solid var(--muted)}
details[open]>summary::before{transform:rotate(90deg)}

.planes{display:grid;grid-template-columns:fit-content(50%) 1fr;gap:.8rem}
.planes>section{padding:.7rem .9rem;border:1px solid var(--line);border-radius:8px}
.planes>.declared{border:1px dashed var(--claim)}
dl{display:grid;grid-template-columns:auto 1fr;gap:.1rem .8rem;align-items:baseline;font-size:.9rem}
dt{max-width:16rem;color:var(--muted);overflow-wrap:break-word}

.inputs>li{padding:.35rem 0;break-inside:avoid}
.bars{display:grid;grid-template-columns:4.6rem 1fr 13rem;gap:.1rem .7rem;align-items:center;
  font-size:.85rem}
.track{position:relative;height:.75rem;overflow:hidden;border-radius:3px;background:var(--well)}
.track i{position:absolute;top:0;bottom:0;min-width:2px}
.delivered{background:var(--seen)}
.claimed{--hatch:var(--claim)}
.unbacked{--hatch:var(--bad)}
.claimed,.unbacked{background:repeating-linear-gradient(135deg,var(--hatch) 0 3px,var(--card) 3px 5px)}
.legend{display:flex;flex-wrap:wrap;gap:0 1.2rem;margin-top:.4rem;font-size:.8rem}
.legend i{display:inline-block;width:1.2rem;height:.65rem;margin-right:.35rem;border-radius:2px}

@media (max-width:40rem){
  body{padding:.6rem}
  .verdict,article{padding:.8rem}
  .planes{grid-template-columns:1fr}
  nav{grid-template-columns:auto 1fr}
  nav .muted{grid-column:1/-1;font-size:.9rem}
  .bars{grid-template-columns:4.6rem 1fr}
  .amount{grid-column:2}
  .tree ul{padding-left:.1rem}
}
@media print{
  body{max-width:none;padding:0;background:none;font-size:10pt}
  h2,h3{break-after:avoid}
  .planes,.row{break-inside:avoid}
}
`;
