// What the reader points at or has chosen. Every view shows it, and any view can change it.
//
// A subject is a task, a loop or a source line. Each has `tasks`, the ones that it stands for.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

class Focus {
  #views = [];
  #hovered = null;
  chosen = null;

  /** `view` gets the subject or null, its tasks as a set, and whether it has just been chosen. */
  watch(view) {
    this.#views.push(view);
    view(null, new Set(), false);
  }

  hover(subject) {
    this.#hovered = subject;
    this.#show(false);
  }

  choose(subject) {
    [this.chosen, this.#hovered] = [subject, null];
    this.#show(subject !== null);
  }

  #show(isNew) {
    const subject = this.#hovered ?? this.chosen;
    const tasks = new Set(subject?.tasks);
    this.#views.forEach((view) => view(subject, tasks, isNew));
  }

  /** The listeners of an element that stands for `subject`. */
  on(subject) {
    return {
      pointerenter: () => this.hover(subject),
      pointerleave: () => this.hover(null),
      click: (event) => {
        event.stopPropagation();
        this.choose(this.chosen === subject ? null : subject);
      },
    };
  }

  /** A key listener that moves the choice to the nearest of `subjects` in the direction of an arrow. */
  arrows(subjects, positionOf) {
    return (event) => {
      const direction = ARROWS[event.key];
      if (!direction || !subjects.length || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      if (!subjects.includes(this.chosen)) {
        const shares = (subject) => subject.tasks.some((task) => this.chosen?.tasks.includes(task));
        return this.choose(subjects.find(shares) ?? subjects[0]);
      }
      const from = positionOf(this.chosen);
      let [next, nearest] = [this.chosen, Infinity];
      for (const subject of subjects) {
        const [dx, dy] = [positionOf(subject).x - from.x, positionOf(subject).y - from.y];
        const ahead = dx * direction[0] + dy * direction[1];
        const distance = ahead + 2 * Math.abs(dx * direction[1] + dy * direction[0]);
        if (ahead > 1 && distance < nearest) [next, nearest] = [subject, distance];
      }
      this.choose(next);
    };
  }
}
