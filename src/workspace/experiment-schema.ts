import { z } from "zod/mini";

export const experimentSchema = z.object({});
