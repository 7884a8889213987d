// The findings and the story, in which each line leads to its step.

function summaryOf(reel, view) {
  const item = ([step, text], lead = "") => el("li", lead, view.link(reel, step, text));
  const findings = reel.findings.flatMap((finding) => [
    el("h3", `${finding.verdict}: ${finding.signature}`),
    el("ul", ...finding.causes.map((cause, index) => item(cause, index ? "because " : ""))),
    finding.remedies.length > 0 && el("h3", "Remedies, each tried on a replay"),
    el("ul", ...finding.remedies.map(([mark, text]) => el("li", el("b", `${mark}: `), text))),
  ]);
  return el(
    "div",
    el("h2", reel.label && `${reel.label}: `, `${reel.title} is ${reel.verdict}`),
    ...findings,
    reel.story.length > 0 && el("h3", "How it comes about"),
    el("ol", ...reel.story.map((each) => item(each))),
  );
}
