def interpret(command: object) -> str:
    """Each case is a decision, together with its guard."""
    match command:
        case ["move", int(steps)] if steps > 0:
            return f"forward {steps}"
        case ["turn", "left" | "right" as side]:
            return f"turn {side}"
        case {"say": str(words)}:
            return words.upper()
        case None:
            return "wait"
        case _:
            raise ValueError("unknown command")
