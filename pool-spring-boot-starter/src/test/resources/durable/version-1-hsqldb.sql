-- Version 1 of the table and of its rows. Every later release must run them, so this file never changes.
create cached table if not exists pool_calls (
    task_instance varchar(100) not null primary key,
    task_name varchar(100) not null,
    task_data varbinary(1000000000),
    execution_time timestamp with time zone not null,
    picked boolean not null,
    picked_by varchar(50),
    last_heartbeat timestamp with time zone,
    last_success timestamp with time zone,
    last_failure timestamp with time zone,
    consecutive_failures int,
    version bigint not null,
    last_error varchar(4000)
);
create index if not exists pool_calls_due on pool_calls (task_name, execution_time, task_instance);
create index if not exists pool_calls_heartbeat on pool_calls (last_heartbeat);

-- {"version":1,"arguments":["waiting",{"total":19.90,"at":"2026-01-02T04:04:05+01:00[Europe/Zurich]","items":["thé"],"state":"PAID"},null]}
insert into pool_calls (task_instance, task_name, task_data, execution_time, picked, picked_by, last_heartbeat,
    last_failure, consecutive_failures, version, last_error)
values ('019b7ca9-8c88-7000-8000-000000000001', 'send-receipt',
    X'7b2276657273696f6e223a312c22617267756d656e7473223a5b2277616974696e67222c7b22746f74616c223a31392e39302c226174223a22323032362d30312d30325430343a30343a30352b30313a30305b4575726f70652f5a75726963685d222c226974656d73223a5b227468c3a9225d2c227374617465223a2250414944227d2c6e756c6c5d7d',
    timestamp '2026-01-02 03:04:05+00:00', false, null, null,
    null, null, 1, null);

-- {"version":1,"arguments":["retrying",{"total":19.90,"at":"2026-01-02T04:04:05+01:00[Europe/Zurich]","items":["thé"],"state":"PAID"},null]}
insert into pool_calls (task_instance, task_name, task_data, execution_time, picked, picked_by, last_heartbeat,
    last_failure, consecutive_failures, version, last_error)
values ('019b7ca9-8c88-7000-8000-000000000002', 'send-receipt',
    X'7b2276657273696f6e223a312c22617267756d656e7473223a5b227265747279696e67222c7b22746f74616c223a31392e39302c226174223a22323032362d30312d30325430343a30343a30352b30313a30305b4575726f70652f5a75726963685d222c226974656d73223a5b227468c3a9225d2c227374617465223a2250414944227d2c6e756c6c5d7d',
    timestamp '2026-01-02 03:05:05+00:00', false, null, null,
    timestamp '2026-01-02 03:04:35+00:00', 3, 7, 'java.io.IOException: refused');

-- {"version":1,"arguments":["dead",{"total":19.90,"at":"2026-01-02T04:04:05+01:00[Europe/Zurich]","items":["thé"],"state":"PAID"},null]}
insert into pool_calls (task_instance, task_name, task_data, execution_time, picked, picked_by, last_heartbeat,
    last_failure, consecutive_failures, version, last_error)
values ('019b7ca9-8c88-7000-8000-000000000003', 'send-receipt',
    X'7b2276657273696f6e223a312c22617267756d656e7473223a5b2264656164222c7b22746f74616c223a31392e39302c226174223a22323032362d30312d30325430343a30343a30352b30313a30305b4575726f70652f5a75726963685d222c226974656d73223a5b227468c3a9225d2c227374617465223a2250414944227d2c6e756c6c5d7d',
    timestamp '2026-01-02 03:04:05+00:00', true, '4711@gone', timestamp '2026-01-02 03:04:10+00:00',
    null, null, 2, null);

-- {"version":1,"arguments":["failed",{"total":19.90,"at":"2026-01-02T04:04:05+01:00[Europe/Zurich]","items":["thé"],"state":"PAID"},null]}
insert into pool_calls (task_instance, task_name, task_data, execution_time, picked, picked_by, last_heartbeat,
    last_failure, consecutive_failures, version, last_error)
values ('019b7ca9-8c88-7000-8000-000000000004', 'send-receipt',
    X'7b2276657273696f6e223a312c22617267756d656e7473223a5b226661696c6564222c7b22746f74616c223a31392e39302c226174223a22323032362d30312d30325430343a30343a30352b30313a30305b4575726f70652f5a75726963685d222c226974656d73223a5b227468c3a9225d2c227374617465223a2250414944227d2c6e756c6c5d7d',
    timestamp '9999-01-01 00:00:00+00:00', false, null, null,
    timestamp '2026-01-02 08:00:00+00:00', 10, 21, 'java.io.IOException: refused');
