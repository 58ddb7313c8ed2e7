def test_addresses_are_searched_for_written_and_asserted(solve):
    notes, tests = solve("""
        from ipaddress import IPv4Address

        def route(address):
            if address.is_loopback:
                return "local"
            if address == IPv4Address("198.51.100.77"):
                return "gateway"
            return address + 1

        def focal(address: IPv4Address):
            return route(address)
    """)
    assert notes == []
    assert sorted(tests) == [
        'assert focal(IPv4Address("127.0.0.1")) == "local"',
        'assert focal(IPv4Address("192.0.2.1")) == IPv4Address("192.0.2.2")',
        'assert focal(IPv4Address("198.51.100.77")) == "gateway"',
    ]
