import * as z from "zod";

// Zod would try `new Function`, which the content security policy forbids. This must run before any schema is made.
z.config({ jitless: true });
