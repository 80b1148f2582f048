# The playground's sample messages. Each has two written replies, which no model gave.
# `shaped` was written for the sample's `labels` and `guidelines`, and is shown only while those apply.
# `unshaped` is a fair reply too. Each fits half of an 80x24 screen.
- message: ugh, same error again and production is down
  labels: {tone: frustrated, intent: frustration, urgency: high}
  guidelines:
    - Acknowledge the difficulty first, in a few words.
    - Be concise, because time is short.
    - Lead with what matters most right now.
    - Stay calm, and do not repeat advice that failed.
  unshaped: |-
    I'd be happy to help! A recurring error has three usual causes:

    1. A recent deploy
    2. A full disk or low memory
    3. A failing dependency

    Check the logs, and try a restart. If a deploy caused it, roll back.
  shaped: |-
    Twice is rough.

    **Roll back to the last good release** to get production up.

    Then send me the error.

- message: Could you kindly draft a short note to the board about the delay, before the deadline today?
  labels: {tone: formal, intent: command, urgency: medium}
  guidelines:
    - Use a courteous, professional register.
    - Mention first what is needed soonest.
    - Be plain about what you will and will not do.
  unshaped: |-
    Sure! Here's a quick draft:

    > Hi all, a heads-up that the project is running late. We're on it, and will share a new date soon.

    You could add the reason and the new date, too.
  shaped: |-
    For today's deadline:

    > Dear members of the board,
    > I regret that the project is delayed until [date].

    I have left the date for you to confirm, and will not send the note myself.

- message: Why does my docker container exit with a segfault when the API server starts?
  labels: {tone: technical, intent: troubleshooting, urgency: low}
  guidelines:
    - Use precise technical vocabulary. Code examples are welcome.
    - Name the likeliest cause, and how to check it.
  unshaped: |-
    Great question! A segfault means that the program touched memory it does not own. Common causes are:

    - A library built for another system
    - A bug in native code
    - Too small a stack

    Start with `docker logs`.
  shaped: |-
    **Likeliest:** a native module built for glibc, on a musl (Alpine) image.

    To check:

    ```sh
    docker run --rm IMAGE \
      ldd /app/server
    ```

    A line with `not found` or `Error relocating` confirms it.

- message: what do you mean by idempotent?
  labels: {tone: brief, intent: clarification, urgency: low}
  guidelines:
    - Match the user's short, direct style.
    - Be concise, because the user writes briefly.
    - Use plainer words than before, with an example.
  unshaped: |-
    An operation is *idempotent* if applying it several times has the same effect as applying it once: `f(f(x)) = f(x)`.

    In HTTP, `PUT` and `DELETE` are idempotent, while `POST` is not.

    Let me know if you have any other questions!
  shaped: |-
    Doing it twice is the same as doing it once.

    Like a lift button: press it five times, and one lift comes.

- message: I'm curious what else we could try for caching the API responses, no rush
  labels: {tone: technical, intent: exploration, urgency: low}
  guidelines:
    - Use precise technical vocabulary. Code examples are welcome.
    - Set out any options with their trade-offs.
  unshaped: |-
    A good next step is a shared cache such as Redis, in front of the API.

    Keep each response for a minute or so, and clear it when the data changes. That takes most of the load off the database.

    I hope this helps!
  shaped: |-
    - **ETags:** always fresh, but each hit still costs a round trip.
    - **Redis with a TTL:** fast, but stale until it expires.
    - **A CDN:** nearest to users, but best kept to public responses.

- message: hey, gonna cook for six friends, what's a good easy dinner lol
  labels: {tone: casual, intent: greeting, urgency: low}
  guidelines:
    - Keep it relaxed and conversational.
    - Return the greeting briefly, before anything else.
  unshaped: |-
    Certainly! Tacos are a practical choice for a group:

    1. Prepare the filling in advance.
    2. Set out toppings in bowls.
    3. Allow three tortillas each.

    Ask your guests about allergies beforehand.
  shaped: |-
    Hey! Tacos, easy.

    Make one big pan of filling, throw the toppings in bowls, and let everyone build their own. You'll even get to hang out.
