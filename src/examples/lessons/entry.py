def may_enter(has_ticket: bool, is_adult: bool, has_guardian: bool) -> str:
    if has_ticket and (is_adult or has_guardian):
        return "come in"
    return "sorry"
