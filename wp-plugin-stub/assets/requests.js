/* global wp, ajaxurl, wpAbilitiesDerive */
/** What the settings page asks of the site. Each function rejects with a message for the administrator. */
window.wpAbilitiesRequests = (() => {
  const { __, sprintf } = wp.i18n;
  const page = document.getElementById('wpac');

  async function post(action, fields) {
    const body = new URLSearchParams({
      action: `wp_abilities_companion_${action}`,
      _ajax_nonce: page.dataset.nonce,
      ...fields,
    });
    const answer = await fetch(ajaxurl, { method: 'POST', body })
      .then((response) => response.json())
      .catch(() => null);
    if (answer?.success) return answer.data;
    // That is how admin-ajax.php answers a visitor.
    if (answer === 0) {
      throw new Error(
        __('You are no longer logged in, so nothing was changed. Reload the page.', 'wp-abilities-companion'),
      );
    }
    throw new Error(
      typeof answer?.data === 'string'
        ? answer.data
        : __('The site did not answer. Reload the page to see what is saved.', 'wp-abilities-companion'),
    );
  }

  async function readIndex(namespace) {
    const read = async (query) => (await wp.apiFetch({ path: `/${namespace}${query}` })).routes;
    // One broken schema callback fails the whole index, and a namespace's plugin may have gone.
    const retry = (error) => (error.code === 'rest_no_route' ? {} : read(''));
    return [namespace, await read('?context=help').catch(retry)];
  }

  /** The table's rows for the abilities that the adapter derives from these namespaces, as HTML. */
  async function routeRows(namespaces) {
    if (namespaces.length === 0) return '';
    let derived;
    try {
      derived = wpAbilitiesDerive.derive(await Promise.all(namespaces.map(readIndex)));
    } catch {
      /* translators: %s: REST namespaces, such as wc/v3. */
      const message = __('The routes of %s could not be read. Reload the page.', 'wp-abilities-companion');
      throw new Error(sprintf(message, namespaces.join(', ')));
    }
    return post('route_rows', { derived: JSON.stringify(derived) });
  }

  return { post, routeRows };
})();
