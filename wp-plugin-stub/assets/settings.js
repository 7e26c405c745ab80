/* global wp, wpAbilitiesRequests */
(() => {
  // A search that finds more leaves its groups closed: laying out a thousand rows would stall typing.
  const MAX_ROWS_OPENED = 100;
  const MAX_NAMES_SHOWN = 12;

  const { __, _n, sprintf } = wp.i18n;
  const { post, routeRows } = wpAbilitiesRequests;
  const page = document.getElementById('wpac');
  const element = (id) => document.getElementById(`wpac-${id}`);
  const number = new Intl.NumberFormat(document.documentElement.lang || undefined).format;

  function readGroup(body) {
    const [head, ...rows] = body.rows;
    const slug = head.querySelector('input').value;
    const label = head.querySelector('button').textContent;
    const abilities = rows.map((row) => ({
      row,
      group: slug,
      source: body.dataset.source,
      name: row.querySelector('input').value,
      plugin: row.dataset.plugin,
      effect: row.dataset.effect,
      like: row.dataset.like,
      offered: row.dataset.offered === '1',
      inRest: row.dataset.inRest === '1',
      tokens: Number(row.querySelector('.wpac-tokens').textContent),
      text: `${label} ${row.textContent}`.toLowerCase(),
    }));
    return { body, head, slug, label, abilities, button: head.querySelector('button'), open: false };
  }

  const routeBoxes = [...page.querySelectorAll('[data-kind="routes"]')];
  let groups = [];
  let abilities = [];
  let byName = new Map();
  let toggles = JSON.parse(page.dataset.toggles);
  let role = '';
  let access = {};
  let found = new Set();
  /** The namespaces whose abilities are in the table. */
  let listed = '';
  let queue = Promise.resolve();
  let pending = 0;
  /** The switch that was flipped last. */
  let flipped;

  /** Redraws, and scrolls so that the last switch stays under the pointer even if text above it has wrapped. */
  function holdingStill(redraw) {
    const top = () => (flipped?.offsetParent ? flipped.getBoundingClientRect().top : 0);
    const before = top();
    redraw();
    window.scrollBy({ top: top() - before, behavior: 'instant' });
  }

  function readTable() {
    const known = new Map(groups.map((group) => [group.body, group]));
    groups = [...element('abilities').tBodies].map((body) => known.get(body) ?? readGroup(body));
    abilities = groups.flatMap((group) => group.abilities);
    byName = new Map(abilities.map((ability) => [ability.name, ability]));
    find();
    showRows();
  }

  const namespacesInUse = () =>
    routeBoxes
      .filter(({ value, dataset }) => dataset.ofAgent === '1' || isOn('routes', value))
      .map(({ value }) => value);

  async function listRoutes() {
    const namespaces = namespacesInUse();
    if (namespaces.join() === listed) return;
    const html = await routeRows(namespaces);
    holdingStill(() => {
      for (const { body } of groups) if (body.dataset.source === 'derived') body.remove();
      element('none').insertAdjacentHTML('beforebegin', html);
      listed = namespaces.join();
      readTable();
    });
  }

  function isOn(kind, name) {
    if (kind === 'all') return !toggles.paused;
    if (kind === 'read_only') return toggles.read_only;
    if (kind === 'routes') return toggles.routes.includes(name);
    if (kind !== 'ability') return !toggles[`${kind}s`].includes(name);
    return !toggles.abilities.includes(name) && (byName.get(name).offered || toggles.exposed.includes(name));
  }

  /** The wider switch that holds an ability off, if one does. */
  function heldOff({ group, plugin, effect }) {
    if (toggles.paused) return __('Off with everything', 'wp-abilities-companion');
    if (!isOn('group', group)) return __('Off with its group', 'wp-abilities-companion');
    if (!isOn('plugin', plugin)) return __('Off with its plugin', 'wp-abilities-companion');
    return toggles.read_only && effect !== 'read' ? __('Off while read-only', 'wp-abilities-companion') : '';
  }

  /** Why agents cannot use an ability, if they cannot. */
  function objection(ability, verdicts = access) {
    const { name, inRest } = ability;
    if (toggles.abilities.includes(name)) return __('Off', 'wp-abilities-companion');
    if (heldOff(ability)) return heldOff(ability);
    if (!isOn('ability', name)) {
      return inRest
        ? __('Hidden by its author, but still in the REST API', 'wp-abilities-companion')
        : __('Hidden by its author', 'wp-abilities-companion');
    }
    return verdicts[name] === 'denied' ? __('Not for this role', 'wp-abilities-companion') : '';
  }

  function write(row, selector, text) {
    const cell = row.querySelector(selector);
    if (cell.textContent !== text) cell.textContent = text;
  }

  /** Whether two abilities work on the same things, and both read or both write. */
  const jobOf = ({ like, effect }) => like && `${like} ${effect === 'read'}`;

  /** For each group that is off, offers to switch off what else does its job. */
  function showOverlaps() {
    const notices = groups.flatMap(({ slug, label, head, abilities: members }) => {
      const link = head.querySelector('.wpac-others');
      link.hidden = true;
      if (isOn('group', slug)) return [];
      const jobs = new Set(members.map(jobOf).filter(Boolean));
      // Whatever role is being viewed, another may still run it.
      const others = abilities.filter((one) => jobs.has(jobOf(one)) && !objection(one, {}));
      if (others.length === 0) return [];
      link.hidden = false;
      const names = others.map(({ name }) => name);
      /* translators: %s: A number of abilities. */
      const more = sprintf(
        __('and %s more', 'wp-abilities-companion'),
        number(names.length - MAX_NAMES_SHOWN),
      );
      const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
      const text = sprintf(
        /* translators: 1: A group of abilities, such as Users. 2: A list of ability names. */
        __('%1$s is off, but these abilities seem to do the same job: %2$s', 'wp-abilities-companion'),
        label,
        names.slice(0, MAX_NAMES_SHOWN).join(', '),
      );
      const button = make('button', {
        type: 'button',
        className: 'button',
        textContent: __('Switch these off too', 'wp-abilities-companion'),
        onclick: ({ detail }) =>
          detail < 2 &&
          enqueue(async () => {
            toggles = await post('turn', { kind: 'ability', name: names.join(), on: 0 });
          }),
      });
      const notice = make('div', {
        id: `wpac-others-${slug}`,
        className: 'notice notice-warning inline',
        tabIndex: -1,
      });
      notice.append(make('p', { textContent: text }));
      if (names.length > MAX_NAMES_SHOWN) {
        const rest = make('p', { textContent: names.slice(MAX_NAMES_SHOWN).join(', ') });
        notice.appendChild(make('details')).append(make('summary', { textContent: more }), rest);
      }
      notice.appendChild(make('p')).append(button);
      return notice;
    });
    element('overlaps').replaceChildren(...notices);
  }

  function showState() {
    showOverlaps();
    for (const box of page.querySelectorAll('[data-kind]')) box.checked = isOn(box.dataset.kind, box.value);

    const available = new Set();
    // A route's permission callback is only asked when the route is called.
    const depends = ({ name, source }) => access[name] === 'depends' || (role && source === 'derived');
    for (const ability of abilities) {
      const reason = objection(ability);
      const usable = depends(ability)
        ? __('Depends on the input', 'wp-abilities-companion')
        : __('Available', 'wp-abilities-companion');
      if (!reason) available.add(ability);
      const box = ability.row.querySelector('input');
      box.disabled = Boolean(heldOff(ability));
      if (box.disabled) box.checked = false;
      ability.row.classList.toggle('is-off', Boolean(reason));
      write(ability.row, '.wpac-status', reason || usable);
    }

    const count = (some) => {
      const usable = some.filter((ability) => available.has(ability));
      const uncertain = usable.filter(depends).length;
      const text = sprintf(
        /* translators: 1: How many abilities agents can use. 2: How many there are. */
        __('%1$s of %2$s available', 'wp-abilities-companion'),
        number(usable.length),
        number(some.length),
      );
      /* translators: 1: Such as "3 of 5 available". 2: A number of abilities. */
      const withDoubt = _n('%1$s (%2$s depends)', '%1$s (%2$s depend)', uncertain, 'wp-abilities-companion');
      return uncertain > 0 ? sprintf(withDoubt, text, number(uncertain)) : text;
    };
    const tokens = (some) =>
      number(some.reduce((sum, one) => sum + (available.has(one) ? one.tokens : 0), 0));
    for (const group of groups) {
      write(group.head, '.wpac-status', count(group.abilities));
      write(group.head, '.wpac-tokens', tokens(group.abilities));
    }
    for (const box of page.querySelectorAll('[data-kind="plugin"]')) {
      write(box.parentNode, 'span', count(abilities.filter(({ plugin }) => plugin === box.value)));
    }
    const summary = sprintf(
      /* translators: 1: Such as "3 of 5 available". 2: A number of tokens. */
      __('Abilities of this site: %1$s, about %2$s tokens.', 'wp-abilities-companion'),
      count(abilities),
      tokens(abilities),
    );
    element('summary').textContent = summaryOf(summary, available.size);
  }

  /** A count is given only when it is complete. */
  function summaryOf(counted, available) {
    if (toggles.paused) return counted;
    if (namespacesInUse().join() !== listed) {
      return __(
        'The abilities from REST routes are not listed yet, so there is no total.',
        'wp-abilities-companion',
      );
    }
    const isOnlyHidden = (ability) =>
      !heldOff(ability) && !toggles.abilities.includes(ability.name) && !ability.offered && ability.inRest;
    const mayGrow =
      available === 0 && (routeBoxes.length > namespacesInUse().length || abilities.some(isOnlyHidden));
    const caution = __(
      'A new agent’s own config could still turn on REST routes or hidden abilities. To rule that out, untick “Allow agents”.',
      'wp-abilities-companion',
    );
    return mayGrow ? `${counted} ${caution}` : counted;
  }

  function find() {
    const words = element('search').value.toLowerCase().match(/\S+/g) ?? [];
    found = new Set(abilities.filter(({ text }) => words.every((word) => text.includes(word))));
    return words.length > 0;
  }

  function showRows() {
    for (const group of groups) {
      for (const ability of group.abilities) ability.row.hidden = !(group.open && found.has(ability));
      group.body.hidden = !group.abilities.some((ability) => found.has(ability));
      group.button.setAttribute('aria-expanded', group.open);
    }
    element('none').hidden = found.size > 0;
  }

  /** Runs changes one at a time, so that none overwrites another, and then shows what the site has stored. */
  function enqueue(change) {
    if (pending++ === 0) element('error').hidden = true;
    page.setAttribute('aria-busy', true);
    queue = queue
      .then(change)
      .catch((error) => {
        element('error').firstChild.textContent = error.message;
        element('error').hidden = false;
      })
      .then(() => {
        if (--pending > 0) return;
        element('role').value = role;
        holdingStill(showState);
        page.removeAttribute('aria-busy');
        if (element('error').hidden) wp.a11y.speak(element('summary').textContent);
      });
  }

  page.addEventListener('change', ({ target }) => {
    const { dataset, value, checked } = target;
    flipped = target;
    if (!dataset.kind) return;
    enqueue(async () => {
      toggles = await post('turn', { kind: dataset.kind, name: value, on: Number(checked) });
      await listRoutes();
    });
  });

  element('role').addEventListener('change', ({ target: { value } }) =>
    enqueue(async () => {
      access = value ? await post('view_as', { role: value }) : {};
      role = value;
    }),
  );

  element('search').addEventListener('input', () => {
    const open = find() && found.size <= MAX_ROWS_OPENED;
    for (const group of groups) group.open = open;
    showRows();
    /* translators: %s: A number of abilities. */
    const message = _n('%s ability found.', '%s abilities found.', found.size, 'wp-abilities-companion');
    wp.a11y.speak(sprintf(message, number(found.size)));
  });

  element('abilities').addEventListener('click', ({ target }) => {
    const group = groups.find(({ button }) => button.contains(target));
    if (!group) return;
    group.open = !group.open;
    showRows();
  });

  element('copy').addEventListener('click', () => {
    getSelection().selectAllChildren(element('command'));
    // The Clipboard API is missing on sites without HTTPS.
    if (document.execCommand('copy')) wp.a11y.speak(__('Copied.', 'wp-abilities-companion'));
  });

  window.addEventListener('beforeunload', (event) => pending > 0 && event.preventDefault());

  readTable();
  showState();
  if (namespacesInUse().length > 0) enqueue(listRoutes);
  element('columns').hidden = false;
})();
