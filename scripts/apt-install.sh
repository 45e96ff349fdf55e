#!/usr/bin/env bash
# Installs the Debian packages that are missing, without starting their system services.
set -euo pipefail

missing=()
for package; do
  [ "$(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
done
[ ${#missing[@]} -gt 0 ] || exit 0
[ "$UID" = 0 ] || exec sudo "$0" "${missing[@]}"

# A package asks this policy before it starts a service. An administrator's own policy is respected.
policy=/usr/sbin/policy-rc.d
if [ ! -e $policy ]; then
  trap 'rm $policy' EXIT
  printf '#!/bin/sh\nexit 101\n' >$policy
  chmod +x $policy
fi
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${missing[@]}"
