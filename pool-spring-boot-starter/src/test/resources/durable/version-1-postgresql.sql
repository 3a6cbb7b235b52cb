-- Version 1 of the table and of its rows. Every later release must run them, so this file never changes.
create table if not exists pool_calls (
    task_instance varchar(100) not null primary key,
    task_name varchar(100) not null,
    task_data bytea,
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
create index if not exists pool_calls_heartbeat on pool_calls (last_heartbeat) where last_heartbeat is not null;

insert into pool_calls (task_instance, task_name, task_data, execution_time, picked, picked_by, last_heartbeat,
    last_failure, consecutive_failures, version, last_error)
values ('019b7ca9-8c88-7000-8000-000000000001', 'send-receipt',
    convert_to('{"version":1,"arguments":["waiting",{"total":19.90,"at":"2026-01-02T04:04:05+01:00[Europe/Zurich]","items":["thé"],"state":"PAID"},null]}', 'UTF8'),
    timestamp with time zone '2026-01-02 03:04:05+00:00', false, null, null,
    null, null, 1, null);

insert into pool_calls (task_instance, task_name, task_data, execution_time, picked, picked_by, last_heartbeat,
    last_failure, consecutive_failures, version, last_error)
values ('019b7ca9-8c88-7000-8000-000000000002', 'send-receipt',
    convert_to('{"version":1,"arguments":["retrying",{"total":19.90,"at":"2026-01-02T04:04:05+01:00[Europe/Zurich]","items":["thé"],"state":"PAID"},null]}', 'UTF8'),
    timestamp with time zone '2026-01-02 03:05:05+00:00', false, null, null,
    timestamp with time zone '2026-01-02 03:04:35+00:00', 3, 7, 'java.io.IOException: refused');

insert into pool_calls (task_instance, task_name, task_data, execution_time, picked, picked_by, last_heartbeat,
    last_failure, consecutive_failures, version, last_error)
values ('019b7ca9-8c88-7000-8000-000000000003', 'send-receipt',
    convert_to('{"version":1,"arguments":["dead",{"total":19.90,"at":"2026-01-02T04:04:05+01:00[Europe/Zurich]","items":["thé"],"state":"PAID"},null]}', 'UTF8'),
    timestamp with time zone '2026-01-02 03:04:05+00:00', true, '4711@gone', timestamp with time zone '2026-01-02 03:04:10+00:00',
    null, null, 2, null);

insert into pool_calls (task_instance, task_name, task_data, execution_time, picked, picked_by, last_heartbeat,
    last_failure, consecutive_failures, version, last_error)
values ('019b7ca9-8c88-7000-8000-000000000004', 'send-receipt',
    convert_to('{"version":1,"arguments":["failed",{"total":19.90,"at":"2026-01-02T04:04:05+01:00[Europe/Zurich]","items":["thé"],"state":"PAID"},null]}', 'UTF8'),
    timestamp with time zone '9999-01-01 00:00:00+00:00', false, null, null,
    timestamp with time zone '2026-01-02 08:00:00+00:00', 10, 21, 'java.io.IOException: refused');
