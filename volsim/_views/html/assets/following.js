// Following one pod or volume. `name` is "pod/NAME", "volume/NAME", or "" for everything.

class Following {
  constructor(runs, name) {
    const uses = runs.flatMap((run) => run.uses);
    const pods = uses.map(([pod]) => `pod/${pod}`);
    const volumes = uses.flatMap(([, names]) => names.map((volume) => `volume/${volume}`));
    this.choices = [...new Set([...pods, ...volumes])];
    this.name = this.choices.includes(name) ? name : "";
    this.isPod = this.name.startsWith("pod/");
    this.own = this.name.slice(this.name.indexOf("/") + 1);
    // A pod's volumes, or a volume's pods.
    this.related = new Set(
      uses.flatMap(([pod, names]) => {
        if (this.isPod) return pod === this.own ? names : [];
        return names.includes(this.own) ? [pod] : [];
      }),
    );
  }

  // What concerns no pod or volume in particular concerns them all.
  shows([pod, volume]) {
    const [same, other] = this.isPod ? [pod, volume] : [volume, pod];
    if (!this.name) return true;
    return same ? same === this.own : !other || this.related.has(other);
  }

  // What holds a mount of a pod's volume matters to that pod, even through another pod's mount.
  showsHolderOf([, volume]) {
    return this.isPod && this.related.has(volume);
  }

  showsLane(lane) {
    const isHeld = lane.spans.some(([, , , look]) => look === "held");
    return this.shows(lane.about) || (isHeld && this.showsHolderOf(lane.about));
  }

  showsStep(step) {
    return step.abouts.some((about) => this.shows(about));
  }
}
