from scripts.bench import app, behavior, limits

app.main()
print()
behavior.main()
print()
limits.main()
