/** Every run of an exercise's tests starts from it, so that a test that uses `random` gets one mark wherever it is run. */
export const MARKING_SEED = 0;
