// Browsers limit how often the address may change, so a drag writes it only when it pauses.
clearTimeout(cb_obj.address_timer)
cb_obj.address_timer = setTimeout(() => history.replaceState(null, "", location.pathname + cb_obj.query), 120)
