// Facts from KEDA 2.20.2: pkg/scalers/ and schema/generated/scalers-schema.json.

/** A default of null means that the key must be given. The activation threshold's is 0 unless stated. */
export type ScalerRow = [targetKey: string, target: number | null, activationKey: string, activation?: number | null];

/** Scalers with one target and one activation threshold, both whole numbers. */
export const WHOLE_SCALERS: Record<string, ScalerRow> = {
  activemq: ["targetQueueSize", 10, "activationTargetQueueSize"],
  "apache-kafka": ["lagThreshold", 10, "activationLagThreshold"],
  "artemis-queue": ["queueLength", 10, "activationQueueLength", 10],
  "aws-dynamodb": ["targetValue", null, "activationTargetValue"],
  "aws-dynamodb-streams": ["shardCount", 2, "activationShardCount"],
  "aws-kinesis-stream": ["shardCount", 2, "activationShardCount"],
  "aws-sqs-queue": ["queueLength", 5, "activationQueueLength"],
  "azure-blob": ["blobCount", 5, "activationBlobCount"],
  "azure-eventhub": ["unprocessedEventThreshold", 64, "activationUnprocessedEventThreshold"],
  "azure-pipelines": ["targetPipelinesQueueLength", 1, "activationTargetPipelinesQueueLength"],
  "azure-queue": ["queueLength", 5, "activationQueueLength"],
  "azure-servicebus": ["messageCount", 5, "activationMessageCount"],
  cassandra: ["targetQueryValue", null, "activationTargetQueryValue"],
  couchdb: ["queryValue", null, "activationQueryValue"],
  "gcp-storage": ["targetObjectCount", 100, "activationTargetObjectCount"],
  ibmmq: ["queueDepth", 20, "activationQueueDepth"],
  kafka: ["lagThreshold", 10, "activationLagThreshold"],
  liiklus: ["lagThreshold", 10, "activationLagThreshold"],
  "nats-jetstream": ["lagThreshold", 10, "activationLagThreshold"],
  nsq: ["depthThreshold", 10, "activationDepthThreshold"],
  "openstack-swift": ["objectCount", 2, "activationObjectCount"],
  pulsar: ["msgBacklogThreshold", 10, "activationMsgBacklogThreshold"],
  redis: ["listLength", 5, "activationListLength"],
  "redis-cluster": ["listLength", 5, "activationListLength"],
  "redis-sentinel": ["listLength", 5, "activationListLength"],
  splunk: ["targetValue", null, "activationValue", null],
  temporal: ["targetQueueSize", 5, "activationTargetQueueSize"],
};

/** The same, where both may be fractions. */
export const FRACTIONAL_SCALERS: Record<string, ScalerRow> = {
  arangodb: ["queryValue", null, "activationQueryValue"],
  "aws-cloudwatch": ["targetMetricValue", null, "activationTargetMetricValue"],
  "azure-app-insights": ["targetValue", null, "activationTargetValue"],
  "azure-data-explorer": ["threshold", null, "activationThreshold"],
  "azure-log-analytics": ["threshold", null, "activationThreshold"],
  "azure-monitor": ["targetValue", null, "activationTargetValue"],
  beanstalkd: ["value", null, "activationValue"],
  dynatrace: ["threshold", null, "activationThreshold"],
  "elastic-forecast": ["targetValue", null, "activationTargetValue"],
  elasticsearch: ["targetValue", null, "activationTargetValue"],
  etcd: ["value", null, "activationValue"],
  "gcp-cloudtasks": ["value", 100, "activationValue"],
  "gcp-pubsub": ["value", 10, "activationValue"],
  "gcp-stackdriver": ["targetValue", 5, "activationTargetValue"],
  graphite: ["threshold", 100, "activationThreshold"],
  "huawei-cloudeye": ["targetMetricValue", null, "activationTargetMetricValue"],
  influxdb: ["thresholdValue", null, "activationThresholdValue"],
  "kubernetes-resource": ["targetValue", null, "activationTargetValue"],
  "kubernetes-workload": ["value", null, "activationValue"],
  loki: ["threshold", null, "activationThreshold"],
  "metrics-api": ["targetValue", null, "activationTargetValue"],
  mongodb: ["queryValue", null, "activationQueryValue"],
  mssql: ["targetValue", null, "activationTargetValue"],
  mysql: ["queryValue", null, "activationQueryValue"],
  "new-relic": ["threshold", null, "activationThreshold"],
  opensearch: ["targetValue", null, "activationTargetValue"],
  "openstack-metric": ["threshold", null, "activationThreshold"],
  postgresql: ["targetQueryValue", null, "activationTargetQueryValue"],
  predictkube: ["threshold", null, "activationThreshold"],
  prometheus: ["threshold", null, "activationThreshold"],
  solarwinds: ["targetValue", null, "activationValue"],
  solr: ["targetQueryValue", null, "activationTargetQueryValue"],
  "splunk-observability": ["targetValue", null, "activationTargetValue", null],
  sumologic: ["threshold", null, "activationThreshold"],
};

/** Those whose value is a backlog that the workload drains. */
export const QUEUE_SCALERS =
  /queue|kafka|mq|redis|nats|nsq|pulsar|pubsub|cloudtasks|eventhub|servicebus|beanstalkd|liiklus|temporal|azure-pipelines/;
