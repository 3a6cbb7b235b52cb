-- The table of Worker Pool's durable calls, on HSQLDB. All columns but last_error are db-scheduler's.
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
