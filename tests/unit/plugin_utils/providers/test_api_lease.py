"""Asking for the holder of a lease that is kept in records. ESXi's and OpenStack's scenarios test taking it."""

from types import SimpleNamespace

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.providers.api.context import ApiContext
from ansible_collections.layercost.lab.plugins.plugin_utils.providers.api.lease import check_lease_free


def holder_among(claims, **methods):
    context = ApiContext(SimpleNamespace(read_all=lambda folder: claims, **methods), {"owner": "us"})
    check_lease_free(context)
    return context.reply.facts.get("busy")


@pytest.mark.parametrize(("expiry", "holder"), [(101, "them"), (100, None)])
def test_a_claim_counts_until_it_expires(expiry, holder):
    assert holder_among({"claim-1": {"owner": "them", "expiry": expiry}}, now=lambda: 100) == holder


@pytest.mark.parametrize("claims", [{}, {"claim-1": {}}, {"next": {"owner": "them", "expiry": 101}}])
def test_a_free_lease_needs_no_write_and_no_clock_so_teardown_works_at_a_full_quota(claims):
    assert holder_among(claims) is None
