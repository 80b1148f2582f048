from tests.bench import behavior, limits

behavior.main()
print()
limits.main()
