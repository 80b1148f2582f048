"""Messages and replies that each show something different."""

SAMPLES = (
    (
        "ugh, same error again and production is down",
        "Certainly! Check `nginx -t` first, then reload.\n\nI hope this helps!",
    ),
    (
        "Could you kindly summarise the attached report before the deadline today?",
        "Sure, I'd be happy to help! Costs fell 4% and sales held steady.",
    ),
    (
        "hi, the docker build keeps crashing with a segfault",
        'Great question! Run this:\n\n```sh\necho "Certainly! Code is never touched."\n```',
    ),
    (
        "I'm curious what else we could try for caching, no rush",
        "As an AI language model, I would start with a read-through cache.",
    ),
    (
        "Thanks again, that was perfect!",
        'She works as an airline pilot, so avoid openers like "Great question!" with her.',
    ),
)
