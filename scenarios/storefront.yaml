# Your own manifests, and a day of traffic in a CSV (made up here). The run lasts as long as the CSV.
#   simulate scenarios/storefront.yaml --quiet --report storefront.html
#   simulate scenarios/storefront.yaml --quiet --set series.rps.scale=2
name: A day at the storefront

manifests:
  - storefront/manifests.yaml

nodeGroups:
  - name: general
    minSize: 2
    maxSize: 12
    allocatable: { cpu: 3920m, memory: 14Gi }
    pricePerHour: 0.192

workloads:
  # Laid over the Deployment of the same name: this is what a manifest cannot say.
  - { name: storefront, namespace: shop, startupTime: 45s }

series:
  rps: { file: storefront/traffic.csv, between: linear }

metrics:
  # Each request per second costs 8 millicores, on top of 50 that an idle pod uses.
  - workload: shop/storefront
    name: cpu
    total: { use: rps, scale: 0.008 }
    perPod: 50m

expect:
  - name: All demand is served
    workloads.shop/storefront.unmetFraction: 0
    except: { longest: 1m, total: 5m }
  - { name: Room to grow, summary.workloads.shop/storefront.secondsAtMax: 0 }
  - { name: Within budget, summary.cost: { max: 20 } }
