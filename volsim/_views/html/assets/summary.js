// The findings and the story, in which each line leads to its step.

function summaryOf(run, view) {
  const item = ([step, text], lead = "") => el("li", lead, view.link(run, step, text));
  const findings = run.findings.flatMap((finding) => [
    el("h3", `${finding.verdict}: ${finding.signature}`),
    el("ul", ...finding.causes.map((cause, index) => item(cause, index ? "because " : ""))),
    finding.remedies.length > 0 && el("h3", "Remedies, each tried on a replay"),
    el("ul", ...finding.remedies.map(([mark, text]) => el("li", el("b", `${mark}: `), text))),
  ]);
  return el(
    "div",
    el("h2", run.label && `${run.label}: `, `${run.title} is ${run.verdict}`),
    ...findings,
    run.story.length > 0 && el("h3", "How it comes about"),
    el("ol", ...run.story.map((each) => item(each))),
  );
}
