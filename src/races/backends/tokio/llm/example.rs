fn scenario(run: &mut Run, adapter: &Api) {
    run.expect(1, ["ok"]);
    run.call(1, adapter.open(2, "red"));
    run.idle();
    run.expect(2, ["7", "cancelled"]);
    run.call(2, adapter.take());
    run.idle();
    run.expect(3, ["ok"]);
    run.call(3, adapter.give(7));
    run.cancel(5, 2);
    run.idle();
}
