-- Version 3 of the warehouse. What it works out for stored runs is in the steps of src/store/migrate.c.

ALTER TABLE runs ADD COLUMN flaw TEXT;  -- why its figures cannot be trusted, else NULL
ALTER TABLE costs ADD COLUMN nested INTEGER DEFAULT 0;  -- the part of inclusive that arose under another function of the same stable key; NULL if the profile cannot tell
